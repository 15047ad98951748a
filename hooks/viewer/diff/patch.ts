export interface PatchLine {
  sign: '+' | '-' | ' ';
  text: string;
  oldNumber: number;
  newNumber: number;
  /** The line that it replaces, or that replaces it. */
  twin?: PatchLine;
}

export interface Hunk {
  header: string;
  lines: PatchLine[];
}

export interface FilePatch {
  header: string;
  /** What git says before the first hunk that the file list does not, such as a change of mode. */
  remarks: string[];
  hunks: Hunk[];
}

/** Reads git's patch, one entry a file. It may have been cut off anywhere, which the `diff` package would refuse. */
export function readPatch(patch: string): FilePatch[] {
  const files: FilePatch[] = [];
  let hunk: Hunk | undefined;
  let [oldNumber, newNumber] = [0, 0];
  for (const line of patch.split('\n')) {
    const [sign, range] = [line[0], /^@@ -(\d+)\S* \+(\d+)/.exec(line)];
    if (line.startsWith('diff --git ')) {
      // A file that became a link has two entries under one header.
      if (files.at(-1)?.header !== line) files.push({header: line, remarks: [], hunks: []});
      hunk = undefined;
    } else if (range) {
      [oldNumber, newNumber] = [Number(range[1]), Number(range[2])];
      hunk = {header: line, lines: []};
      files.at(-1)?.hunks.push(hunk);
    } else if (hunk && (sign === '+' || sign === '-' || sign === ' ')) {
      hunk.lines.push({sign, text: line.slice(1).replace(/\r$/, ''), oldNumber, newNumber});
      if (sign !== '+') oldNumber += 1;
      if (sign !== '-') newNumber += 1;
    } else if (!hunk && /^(old|new) mode /.test(line)) files.at(-1)?.remarks.push(line);
  }
  return files;
}

/** Sets old lines beside the new ones that replace them, and makes twins of each pair. */
export function pairLines(lines: readonly PatchLine[]): [PatchLine | undefined, PatchLine | undefined][] {
  const pairs: [PatchLine | undefined, PatchLine | undefined][] = [];
  let unanswered = 0;
  for (const line of lines) {
    const pair = line.sign === '+' ? pairs[unanswered] : undefined;
    if (pair?.[0]) {
      [pair[1], pair[0].twin, line.twin] = [line, line, pair[0]];
      unanswered += 1;
    } else {
      pairs.push([line.sign === '+' ? undefined : line, line.sign === '-' ? undefined : line]);
      if (line.sign !== '-') unanswered = pairs.length;
    }
  }
  return pairs;
}
