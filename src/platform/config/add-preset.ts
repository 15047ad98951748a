import {isMap, isScalar, isSeq, parseDocument, YAMLMap, YAMLSeq} from 'yaml';
import type {Document, Pair, ToStringOptions} from 'yaml';
import {spelling} from './yaml-document.ts';

/** The maps whose entries are added one by one. Any other entry is added whole or not at all. */
const MERGED = ['board', 'board.queues', 'roles'];

/**
 * Adds a preset's entries to a file's text, but for those that `isTaken` names by their dotted path. With `project`, they
 * go under that entry of `projects`. It gives nothing if an alias stands where they belong.
 */
export function addPreset(text: string, preset: string, isTaken: (path: string) => boolean, project?: string) {
  const document: Document = parseDocument(text.replace(/\r\n?/g, '\n'), {merge: true});
  if (isBlank(document.contents)) document.contents = keepingComments(document.contents, new YAMLMap());
  const root = asBlock(document.contents);
  const target = root && project !== undefined ? entryOf(document, root, project) : root;
  if (!target || !merge(target, parseDocument(preset).contents as YAMLMap, '', isTaken)) return undefined;
  const written = document.toString(layoutOf(text));
  return text.includes('\r\n') ? written.replaceAll('\n', '\r\n') : written;
}

function merge(target: YAMLMap, preset: YAMLMap, prefix: string, isTaken: (path: string) => boolean): boolean {
  return preset.items.every((pair) => {
    const path = prefix + String(pair.key);
    if (isTaken(path)) return true;
    const present = pairOf(target, String(pair.key));
    if (MERGED.includes(path)) {
      const entries = pair.value as YAMLMap;
      const inner = !present || isBlank(present.value) ? new YAMLMap() : asBlock(present.value);
      if (!inner || !merge(inner, entries, `${path}.`, isTaken)) return false;
      if (inner.items.length === 0) return true;
      pair.value = inner;
    }
    if (!present) target.items.push(pair);
    else if (isBlank(present.value)) present.value = keepingComments(present.value, pair.value as YAMLMap);
    return true;
  });
}

function entryOf(document: Document, root: YAMLMap, project: string): YAMLMap | undefined {
  const pair = pairOf(root, 'projects') ?? document.createPair('projects', null);
  if (!root.items.includes(pair)) root.items.push(pair);
  if (isBlank(pair.value)) pair.value = keepingComments(pair.value, new YAMLSeq());
  const projects = pair.value;
  if (!isSeq(projects)) return undefined;

  projects.flow = false;
  const found = projects.items.find((entry) => isMap(entry) && String(pairOf(entry, 'name')?.value) === project);
  const entry = found ?? document.createNode({name: project});
  if (!found) projects.items.push(entry);
  return asBlock(entry);
}

function pairOf(map: YAMLMap, key: string): Pair | undefined {
  return map.items.find((pair) => spelling(pair.key) === spelling(key));
}

/** Between braces, comments and text of several lines could not be read. */
function asBlock(node: unknown): YAMLMap | undefined {
  return isMap(node) ? Object.assign(node, {flow: false}) : undefined;
}

function isBlank(node: unknown): boolean {
  return node === null || (isScalar(node) && node.value === null);
}

function keepingComments<Replacement extends YAMLMap | YAMLSeq>(blank: unknown, node: Replacement): Replacement {
  if (!isScalar(blank)) return node;
  node.commentBefore = [blank.commentBefore, blank.comment].filter(Boolean).join('\n') || undefined;
  return node;
}

function layoutOf(text: string): ToStringOptions {
  return {
    lineWidth: 0,
    indent: /^\w.*:\s*\n( +)[\w-]/m.exec(text)?.[1]?.length ?? 2,
    indentSeq: !/^- /m.test(text),
    flowCollectionPadding: /: [[{] \S/.test(text),
  };
}
