export const SHORTEST_REPORT = 120;

/** The headings of a report, each with the other wordings that count. */
const SECTIONS: Record<string, RegExp> = {
  'What was done': /^(what (was|i|has been|is) (done|did)|work done|done|summary)\b/,
  'Files changed': /^(files? (changed|modified|touched)|(changed|modified) files)\b/,
  'Verification level': /^(verification|verified)\b/,
  'Blockers and risks': /^(blockers?|risks?)\b/,
  'Remaining work': /^(remaining|work (remaining|left)|next steps)\b/,
};
export const SECTION_NAMES = Object.keys(SECTIONS);

/** What stands before a heading's words: `## `, `2. `, `- **`. */
const HEADING_MARKS = /^[^\p{L}]*/u;

const WELL_KNOWN_FILE = /^(README|LICENSE|CHANGELOG|Makefile|Dockerfile|Gemfile|Justfile)$/;
const FILE_NAME = /^[\p{L}\p{N}_*.@+-]*\.[a-z][a-z\d]{0,9}$/iu;
const NOT_A_PATH = /^(e\.g|i\.e|and\/or|he\/she|yes\/no|n\/a|w\/o?|\/+|\.\.+\w*|\w+:\/\/.*)$/i;
const ACCEPTANCE =
  /\b(must|shall|should|until|done (when|if|once|means)|accept(ance|ed)|criteri(a|on)|expect(s|ed)?|pass(es|ing)?|green|succeeds?|verif(y|ied|ies)|ensure|make sure|so that|exactly|exits? (with )?0)\b|验收|必须|确保|通过/i;

export type Lack = 'file path' | 'acceptance bar';

/** What a task leaves out. One that lacks both is refused. */
export function taskGate(task: string, files: readonly string[]): Lack[] {
  const lacks: Lack[] = [];
  if (files.length === 0 && !task.split(/[\s,;()[\]<>"'`“”‘’，。]+/).some(isPath)) lacks.push('file path');
  if (!ACCEPTANCE.test(task)) lacks.push('acceptance bar');
  return lacks;
}

function isPath(written: string): boolean {
  const word = written.slice(0, 512).replace(/(:\d+)*[.:!?]*$/, '');
  return !NOT_A_PATH.test(word) && (word.includes('/') || FILE_NAME.test(word) || WELL_KNOWN_FILE.test(word));
}

/** What makes a report suspect. */
export function resultGate(report: string): string[] {
  const text = report.trim();
  if (/^ready\.?$/i.test(text)) return ['The report says only READY.'];

  const starts = text.split(/[\r\n]+/).map((line) => line.slice(0, 80).replace(HEADING_MARKS, '').toLowerCase());
  const absent = Object.entries(SECTIONS).filter(([, wording]) => !starts.some((start) => wording.test(start)));
  return [
    ...([...text].length < SHORTEST_REPORT ? [`The report is shorter than ${SHORTEST_REPORT} characters.`] : []),
    ...(absent.length > 0 ? [`The report lacks: ${absent.map(([name]) => name).join(', ')}.`] : []),
  ];
}
