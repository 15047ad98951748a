import {toolCall} from './entry.ts';

/** The arguments that say by themselves what a call does, the most telling first. */
const SUBJECTS = ['command', 'file_path', 'path', 'question'];

/** A call of a tool in one line: its name, and the argument that says what it does, or else all of them. */
export function callText(tool: string, input: unknown): string {
  const given = (input ?? {}) as Record<string, unknown>;
  const subject = SUBJECTS.map((name) => given[name]).find((value) => typeof value === 'string');
  return `${tool} ${subject ?? toolCall(tool, input).input.replaceAll('\n', ', ')}`.trim();
}
