import {entryText, transcriptEntries, type TranscriptEntry} from '../../platform/transcripts/index.ts';
import type {Excerpter} from './excerpt.ts';

const MOST_BYTES_READ = 32 * 1024 * 1024;
const ENTRIES_KEPT = 12;
const LONGEST_EXCERPT = 4000;
const LONGEST_ENTRY = {user: 800, assistant: 800, note: 400, tool: 200};
const ENVELOPE = /^\s*\[caco-([a-z]+) [\da-f]{16} from ([^\]]{1,200})\] /;

export interface Moment {
  at: string;
  /** A turn ends with the agent's own words. What follows them is the next prompt, which did not wait. */
  endsTurn: boolean;
}

/** How a conversation stood at one moment. */
export interface Session {
  prompt: string | undefined;
  entries: readonly TranscriptEntry[];
}

/** Reads a transcript once, for any number of moments, which must be in order. */
export async function sessionsAt(transcript: string | null, moments: readonly Moment[]): Promise<Session[]> {
  const sessions: Session[] = [];
  let current: Session = {prompt: undefined, entries: []};
  let answered = current;
  const passTime = (isPast: (moment: Moment) => boolean) => {
    for (let next = moments[sessions.length]; next && isPast(next); next = moments[sessions.length]) {
      sessions.push(next.endsTurn ? answered : current);
    }
  };

  for await (const read of transcript ? transcriptEntries(transcript, {maxBytes: MOST_BYTES_READ}) : []) {
    const entry = read.role === 'user' ? {...read, text: ownWords(read.text)} : read;
    passTime(({at}) => entry.at !== null && at < entry.at);
    if (sessions.length === moments.length) break;
    const prompt = entry.role === 'user' ? entry.text : current.prompt;
    current = {prompt, entries: [...current.entries, entry].slice(-ENTRIES_KEPT)};
    if (entry.role !== 'user') answered = current;
  }
  passTime(() => true);
  return sessions;
}

/** A prompt without what Caco put around it: a message's envelope, the brief after a goal, or a notice. */
function ownWords(prompt: string): string {
  if (prompt.startsWith('[caco-resume] ')) return '(resumed)';
  const [words = ''] = prompt.split(/\n\n\[caco-(?:rewind|handoff)\] /, 1);
  return words.replace(ENVELOPE, (_, kind: string, sender: string) =>
    kind === 'message' && sender === 'the operator' ? '' : `(${kind} from ${sender}) `,
  );
}

/** As many of the last entries as fit. */
export function sessionText({entries}: Session, excerpt: Excerpter): string {
  const lines = entries.map((entry) => `${entry.role}: ${excerpt(entryText(entry).trim(), LONGEST_ENTRY[entry.role])}`);
  while (lines.join('\n').length > LONGEST_EXCERPT) lines.shift();
  return lines.join('\n');
}
