import {sizeText} from '../../../daemon-client/landing-text.ts';
import type {ChangedFile} from '../../../daemon-client/records/diff.ts';
import {count, printable} from '../../../daemon-client/text.ts';
import {isFolded, isSeen, type Range, type Review, type ReviewedFile} from '../../review/review.ts';
import {fit, span, textOf, toRow, type Row} from '../../screen/cells.ts';
import type {Span} from '../../screen/style.ts';
import type {Theme} from '../../screen/themes.ts';
import type {Content} from '../document.ts';
import {strayEntries, withComments} from './comment-entries.ts';
import {lineEntry, type Entry} from './entry.ts';
import {hunkEntries} from './hunk-entries.ts';

const NOTHING: Record<Range['kind'], string> = {
  whole: 'No changes to land.',
  new: 'Nothing has changed since you last looked.',
  turn: 'This turn changed nothing.',
};

/** The list of files, then each file's changes, and last the comments whose lines are not among them. */
export function diffContent(review: Review): Content {
  const {files, comments, range} = review;
  return (width, theme) => {
    const entries = files.map((file) => lineEntry(width, listLine(review, file, theme), spotOf('listed', file)));
    if (files.length === 0) entries.push(lineEntry(width, [span(` ${NOTHING[range.kind]}`, theme.muted)]));

    const sections: number[] = [];
    const addSection = (heading: Entry, body: readonly Entry[]) => {
      if (body.length > 0 || sections.at(-1) !== entries.length - 1) entries.push(lineEntry(width, []));
      sections.push(entries.length);
      entries.push(heading);
      for (const entry of body) entries.push(entry);
    };

    const strays = comments.filter(({path}) => !files.some((file) => file.path === path));
    for (const file of files) {
      const own = comments.filter(({path}) => path === file.path);
      const body = withComments(isFolded(review, file) ? [] : bodyOf(file, width, theme), own, width, theme);
      const heading = {text: pathOf(file), spots: [spotOf('heading', file)]};
      addSection({...heading, row: () => rule(title(review, file, theme), width, theme)}, [
        ...body.strays.flatMap((comment) => strayEntries(comment, width, theme)),
        ...body.entries,
      ]);
    }
    if (strays.length > 0) {
      addSection(
        {row: () => rule([span('Comments on other files', theme.strong)], width, theme)},
        strays.flatMap((comment) => strayEntries(comment, width, theme)),
      );
    }
    return {
      length: entries.length,
      sections,
      row: (index, left) => entries[index]?.row(left) ?? [],
      text: (index) => printable(entries[index]?.text ?? textOf(entries[index]?.row(0) ?? [])),
      spots: (index) => entries[index]?.spots ?? [],
    };
  };
}

function spotOf(kind: 'listed' | 'heading' | 'left_out', {path}: ChangedFile) {
  return {kind, path};
}

function listLine(review: Review, file: ChangedFile, theme: Theme): Span[] {
  const counts = file.binary
    ? [span('binary'.padStart(13), theme.muted)]
    : [span(`+${file.added}`.padStart(7), theme.good), span(` -${file.removed}`.padStart(6), theme.bad)];
  const comments = review.comments.filter(({path}) => path === file.path).length;
  return [
    span(isSeen(review, file) ? ' ✓' : '  ', theme.good),
    span(` ${file.status.padEnd(8)}`, theme.muted),
    ...counts,
    span(`  ${pathOf(file)}`, isSeen(review, file) ? theme.muted : undefined),
    span(comments > 0 ? `  ${count(comments, 'comment')}` : '', theme.warning),
  ];
}

function pathOf({path, old_path: oldPath}: ChangedFile): string {
  return oldPath ? `${oldPath} → ${path}` : path;
}

function title(review: Review, file: ChangedFile, theme: Theme): Span[] {
  if (isSeen(review, file)) return [span('✓ ', theme.good), span(pathOf(file)), span(' seen', theme.muted)];
  return [span(pathOf(file), theme.strong), span(isFolded(review, file) ? ' folded' : '', theme.muted)];
}

function rule(spans: readonly Span[], width: number, theme: Theme): Row {
  const start = toRow(span('── ', theme.border), ...spans, span(' '));
  return fit([...start, ...toRow(span('─'.repeat(Math.max(0, width - start.length)), theme.border))], width);
}

function bodyOf(file: ReviewedFile, width: number, theme: Theme): Entry[] {
  const remark = (text: string) => lineEntry(width, [span(` ${text}`, theme.muted)]);
  const {remarks = [], hunks = []} = file.patch ?? {};
  if (file.binary) return [...remarks, `a binary file, ${sizesOf(file)}`].map(remark);
  if (file.isLeftOut) {
    const amount = `${count(file.added + file.removed, 'changed line')}, ${sizesOf(file)}`;
    const why = file.skipped ? 'a huge file' : 'left out of a huge diff';
    return [lineEntry(width, [span(` ${why}, not loaded: ${amount}`, theme.warning)], spotOf('left_out', file))];
  }
  if (hunks.length === 0 && remarks.length === 0) {
    return [remark(file.status === 'renamed' ? 'renamed, and not changed' : 'an empty file')];
  }
  return [
    ...remarks.map(remark),
    ...hunks.flatMap((hunk) => [remark(hunk.header), ...hunkEntries(hunk, file, width, theme)]),
  ];
}

function sizesOf({old_bytes: before, bytes: after}: ChangedFile): string {
  return [before, after].flatMap((bytes) => (bytes === null ? [] : sizeText(bytes))).join(' → ');
}
