import {applyEdits, findNodeAtLocation, modify, parseTree, printParseErrorCode} from 'jsonc-parser';
import type {JSONPath, Node, ParseError} from 'jsonc-parser';
import {cacoCommand} from '../../platform/installation.ts';
import {findProgram} from '../../platform/process/find-program.ts';
import {openOwnFile, unusableFile} from './own-file.ts';

type Task = {label: string} & Record<string, unknown>;

/** They run in the workspace's folder, from which Caco knows the project. */
export function cacoTasks(roles: readonly string[], stateFolder: string): Task[] {
  // The file may be committed, so it has a path of this machine only where it must.
  const [command, ...leading] = findProgram('caco', process.env) ? ['caco'] : cacoCommand;
  const task = (name: string, args: string[], more: object = {}) => ({
    label: `Caco: ${name}`,
    type: 'process',
    command,
    args: [...leading, ...args],
    ...(process.env.CACOPHONY_DIR && {options: {env: {CACOPHONY_DIR: stateFolder}}}),
    problemMatcher: [],
    ...more,
  });
  const lasting = {isBackground: true, presentation: {panel: 'dedicated'}};
  return [
    task('cockpit', [], {isBackground: true, presentation: {panel: 'dedicated', focus: true}}),
    task('driven log', ['driven-log', '--follow'], lasting),
    task('daemon', ['daemon', 'start', '--foreground'], {...lasting, detail: 'After `caco daemon stop`, if one runs'}),
    task('roles', ['role', 'list']),
    ...roles.map((role) => task(`status of ${role}`, ['agent', 'status', role])),
    task('agent tools', ['agent', 'tools']),
    task('watchdog', ['watchdog']),
    task('stand status', ['stand', 'status']),
    task('stand profiles', ['stand', 'profiles']),
  ];
}

/** A task whose label is there already stays as it is, since its owner may have edited it. */
export function addTasks(file: string, tasks: readonly Task[]): {added: string[]; kept: string[]} {
  const {text: original, save} = openOwnFile(file, 0o666);
  const root = readTree(file, original);
  const list = root && findNodeAtLocation(root, ['tasks']);
  if (list && list.type !== 'array') throw unusableFile(file, 'has a `tasks` that is not a list');

  const present = new Set(list?.children?.map((task): unknown => findNodeAtLocation(task, ['label'])?.value));
  const missing = tasks.filter(({label}) => !present.has(label));
  const eol = original.includes('\r\n') ? '\r\n' : '\n';
  const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? '  ';
  const formattingOptions = {eol, insertSpaces: !indent.includes('\t'), tabSize: indent.length};

  let text = root ? original : `${original.trim() && original.trimEnd() + eol}{}${eol}`;
  const set = (path: JSONPath, value: unknown) =>
    (text = applyEdits(text, modify(text, path, value, {formattingOptions})));
  if (!root || !findNodeAtLocation(root, ['version'])) set(['version'], '2.0.0');
  for (const task of missing) set(['tasks', -1], task);
  if (missing.length > 0) save(text);
  return {added: missing.map(({label}) => label), kept: tasks.flatMap(({label}) => (present.has(label) ? label : []))};
}

function readTree(file: string, text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, {allowTrailingComma: true, allowEmptyContent: true});
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw unusableFile(`${file}:${line}:`, cause.toLowerCase());
  }
  if (root && root.type !== 'object') throw unusableFile(file, 'does not hold an object');
  return root;
}
