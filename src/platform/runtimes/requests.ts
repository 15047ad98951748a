import * as z from 'zod';
import {asking, inBrief} from './reports.ts';
import type {Report} from './runtime.ts';

/** The relay passes this much whole, and sends something longer for text that it has cut. */
const LONGEST_SUBJECT = 64 * 1024;
const CUT_MARK = '\n… [cut: the rest is not shown]';
const LONGEST_QUOTE = 80;

/** Codex's `apply_patch` names its files only inside the patch. */
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/m;

const SHELLS = new Set(['Bash', 'bash']);

/** The argument that says what a tool would do. Any other tool is shown with all of its arguments. */
const SUBJECT_FIELDS = new Map([
  ['Bash', 'command'],
  ['Read', 'file_path'],
  ['Write', 'file_path'],
  ['Edit', 'file_path'],
  ['NotebookEdit', 'notebook_path'],
  ['WebFetch', 'url'],
  ['apply_patch', 'command'],
  ['bash', 'command'],
  ['write', 'path'],
  ['edit', 'path'],
]);

const fields = z.record(z.string(), z.unknown()).catch({});

export function askingPermission(tool = 'a tool', input: unknown = {}): Report {
  const field = SUBJECT_FIELDS.get(tool);
  const named = field && fields.parse(input)[field];
  if (!named || typeof named !== 'string') {
    const subject = bounded(typeof input === 'string' ? input : JSON.stringify(input));
    return {...asking(`permission to use ${tool}`), request: {kind: 'permission', tool, subject, isCommand: false}};
  }

  const isShell = SHELLS.has(tool);
  const quote = inBrief((tool === 'apply_patch' && PATCHED_FILE.exec(named)?.[1]) || named, LONGEST_QUOTE);
  const isCommand = isShell && named.length <= LONGEST_SUBJECT;
  return {
    ...asking(isShell ? `permission to run \`${quote}\`` : `permission to use ${tool} on \`${quote}\``),
    request: {kind: 'permission', tool, subject: bounded(named), isCommand},
  };
}

export function askingQuestion(question: string | undefined, options: string[] = []): Report {
  if (!question) return asking('a question');
  return {...asking(question), request: {kind: 'question', subject: bounded(question), options: options.map(bounded)}};
}

function bounded(text: string): string {
  return text.length > LONGEST_SUBJECT ? text.slice(0, LONGEST_SUBJECT) + CUT_MARK : text;
}
