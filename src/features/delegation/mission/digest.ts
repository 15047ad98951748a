import {oneLine, printable} from '../../../../daemon-client/text.ts';
import {PATHS, type MissionTexts} from './texts.ts';

const NOTHING_YET = 'No goal, plan, notes or memory have been written yet.';

/**
 * The mission's files as a model is shown them, in at most `limit` characters. The same files always give the same
 * text. Short parts stay whole and long ones share what is left, so a huge goal cannot push the plan out.
 */
export function digestOf({goal, plan, memory, notes, memories}: MissionTexts, limit: number): string {
  const parts = [
    {name: PATHS.goal, body: goal.text},
    {name: PATHS.plan, body: plan.text},
    {name: PATHS.memory, body: memory.text},
    {name: 'notes/', body: listOf(notes)},
    {name: 'memory/', body: listOf(memories)},
  ]
    .map(({name, body}) => ({name, body: printable(body).trim()}))
    .filter(({body}) => body !== '');
  if (parts.length === 0) return NOTHING_YET.slice(0, limit);

  const frames = parts.map(({name}) => section(name, '')).join('\n\n');
  const lengths = parts.map(({body}) => body.length);
  const share = fairShare(lengths, limit - frames.length);
  const digest = parts.map(({name, body}) => section(name, cut(body, share, name))).join('\n\n');
  return startOf(digest, limit);
}

function section(name: string, body: string): string {
  return `=== ${name} ===\n${body}`;
}

function listOf(files: MissionTexts['notes']): string {
  return files.map(({file, heading}) => `- ${oneLine(file)}${heading && `: ${heading}`}`).join('\n');
}

/** The most that any one may have, so that all together fit in `room`. */
function fairShare(lengths: readonly number[], room: number): number {
  let left = room;
  for (const [index, length] of lengths.toSorted((one, other) => one - other).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return Infinity;
}

function cut(body: string, length: number, name: string): string {
  if (body.length <= length) return body;
  const mark = `\n[cut here: the rest is in ${name}]`;
  return startOf(body, length - mark.length) + mark;
}

/** It never ends in half a character. */
function startOf(text: string, length: number): string {
  return text.slice(0, Math.max(0, length)).replace(/[\ud800-\udbff]$/, '');
}
