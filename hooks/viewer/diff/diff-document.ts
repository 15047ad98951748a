import type {ChangedFile, Diff} from '../../../daemon-client/records/diff.ts';
import {count, printable} from '../../../daemon-client/text.ts';
import {blanks, fit, span, textOf, toRow, type Row} from '../../screen/cells.ts';
import type {Span} from '../../screen/style.ts';
import type {Theme} from '../../screen/themes.ts';
import {message, type Content} from '../document.ts';
import {codeRow} from './code-row.ts';
import {pairLines, readPatch, type Hunk, type PatchLine} from './patch.ts';
import {highlight} from './syntax.ts';

const NARROWEST_SIDE_BY_SIDE = 130;

/** A row that is laid out only when it is on the screen. */
interface Entry {
  row: (left: number) => Row;
  text?: string;
}

/** The list of files, and then each file's changes. */
export function diffContent({files, patch, truncated}: Diff): Content {
  if (files.length === 0) return message(' No changes yet.');

  return (width, theme) => {
    const line = (...spans: Span[]): Entry => ({row: () => fit(toRow(...spans), width)});
    const entries = [line(...summary(files, theme)), ...files.map((file) => line(...listLine(file, theme)))];
    if (truncated)
      entries.push(line(span(' The patch is cut at 2 MiB. `caco agent diff` can print more.', theme.warning)));

    const sections: number[] = [];
    for (const [index, {hunks, remarks}] of readPatch(patch).entries()) {
      const file = files[index];
      if (!file) break;
      entries.push(line());
      sections.push(entries.length);
      entries.push({text: pathOf(file), row: () => heading(file, width, theme)});
      for (const remark of file.binary ? [...remarks, 'a binary file'] : remarks)
        entries.push(line(span(` ${remark}`, theme.muted)));
      for (const hunk of hunks) {
        entries.push(line(span(` ${hunk.header}`, theme.muted)));
        for (const entry of hunkEntries(hunk, file, width, theme)) entries.push(entry);
      }
    }
    return {
      length: entries.length,
      sections,
      row: (index, left) => entries[index]?.row(left) ?? [],
      text: (index) => printable(entries[index]?.text ?? textOf(entries[index]?.row(0) ?? [])),
      target: (index) => sections[index - 1],
    };
  };
}

function summary(files: readonly ChangedFile[], theme: Theme): Span[] {
  const total = (key: 'added' | 'removed') => files.reduce((sum, file) => sum + file[key], 0);
  return [
    span(` ${count(files.length, 'file')} changed `, theme.strong),
    span(` +${total('added')}`, theme.good),
    span(` -${total('removed')}`, theme.bad),
  ];
}

function listLine(file: ChangedFile, theme: Theme): Span[] {
  const counts = file.binary
    ? [span('binary'.padStart(12), theme.muted)]
    : [span(`+${file.added}`.padStart(6), theme.good), span(`-${file.removed}`.padStart(6), theme.bad)];
  return [span(` ${file.status.padEnd(8)}`, theme.muted), ...counts, span(`  ${pathOf(file)}`)];
}

function pathOf({path, old_path: oldPath}: ChangedFile): string {
  return oldPath ? `${oldPath} → ${path}` : path;
}

function heading(file: ChangedFile, width: number, theme: Theme): Row {
  const title = toRow(span('── ', theme.border), span(`${pathOf(file)} `, theme.strong));
  return fit([...title, ...toRow(span('─'.repeat(Math.max(0, width - title.length)), theme.border))], width);
}

function hunkEntries({lines}: Hunk, file: ChangedFile, width: number, theme: Theme): Entry[] {
  const pairs = pairLines(lines);
  const last = lines.at(-1);
  const digits = Math.max(3, String(Math.max(last?.oldNumber ?? 0, last?.newNumber ?? 0)).length) + 1;
  let colored: Map<PatchLine, Span[]> | undefined;
  const draw = (line: PatchLine | undefined, number: number | undefined, columns: number, left: number) => {
    if (!line) return blanks(columns);
    colored ??= colorLines(lines, file.path, theme);
    const gutter = `${String(number).padStart(digits)} `;
    return codeRow({line, gutter, spans: colored.get(line) ?? []}, columns, left, theme);
  };

  // A file that is all new or all gone has nothing to stand beside.
  if (width < NARROWEST_SIDE_BY_SIDE || file.status === 'added' || file.status === 'deleted') {
    return lines.map((line) => ({
      text: line.sign + line.text,
      row: (left) => draw(line, line.sign === '-' ? line.oldNumber : line.newNumber, width, left),
    }));
  }
  const half = Math.floor((width - 1) / 2);
  return pairs.map(([before, after]) => ({
    text: [...new Set([before, after])].flatMap((line) => (line ? line.sign + line.text : [])).join('\n'),
    row: (left) => [
      ...draw(before, before?.oldNumber, half, left),
      ...toRow(span('│', theme.border)),
      ...draw(after, after?.newNumber, width - half - 1, left),
    ],
  }));
}

/** The old and the new text are coloured apart, since together they are not a program. */
function colorLines(lines: readonly PatchLine[], path: string, theme: Theme): Map<PatchLine, Span[]> {
  const colored = new Map<PatchLine, Span[]>();
  for (const otherSign of ['+', '-']) {
    const side = lines.filter(({sign}) => sign !== otherSign);
    const spans = highlight(
      side.map(({text}) => text),
      path,
      theme,
    );
    side.forEach((line, index) => colored.set(line, spans[index] ?? []));
  }
  return colored;
}
