import type {Entry} from '../../platform/hosts/none/protocol.ts';
import {redactSecrets} from '../../platform/guard/redact.ts';
import {readTranscript, type TranscriptEntry} from '../../platform/transcripts/index.ts';

const MOST_BYTES = 256 * 1024;
const LONGEST_TOOL_TEXT = 2000;
const ENVELOPE = /^\[caco-[a-z]+ [\da-f]{16} from ([^\]]+)\] /;

/** Caco sees no screen of a guest's, and so shows the end of its session file. */
export async function guestConversation(transcript: string | null): Promise<Entry[]> {
  const entries: Entry[] = [];
  const awaited: Entry[] = [];
  for (const said of transcript ? await readTranscript(transcript, {maxBytes: MOST_BYTES}) : []) {
    // Before it is cut short, or half a secret would pass.
    const text = redactSecrets(said.text);
    if (said.role === 'tool') {
      Object.assign(awaited.shift() ?? {}, {output: text.slice(-LONGEST_TOOL_TEXT), status: 'done'});
      continue;
    }
    const calls = said.toolCalls.map(({name, input}): Entry => {
      return {kind: 'tool', text: redactSecrets(`${name} ${input}`).slice(0, LONGEST_TOOL_TEXT), status: 'running'};
    });
    if (text.trim()) entries.push(spoken(said.role, text));
    entries.push(...calls);
    awaited.splice(0, awaited.length, ...calls);
  }
  return entries;
}

function spoken(role: TranscriptEntry['role'], text: string): Entry {
  if (role !== 'user') return {kind: role === 'assistant' ? 'reply' : 'notice', text};
  const [envelope = '', from] = ENVELOPE.exec(text) ?? [];
  return {kind: 'prompt', text: text.slice(envelope.length).trim(), ...(from && {from})};
}
