import {join, resolve} from 'node:path';
import type {Conversation, Launch, Runtime} from '../runtime.ts';
import {findTranscript, homeFolder} from '../transcripts.ts';

/** A transcript's name holds only the start of its ID. */
export function transcriptOf({id, transcript}: Conversation, where: Pick<Launch, 'checkout' | 'environment'>) {
  const {checkout, environment} = where;
  const home = resolve(checkout, environment.GEMINI_CLI_HOME || homeFolder(environment), '.gemini');
  return findTranscript(transcript, join(home, 'tmp'), `-${id.slice(0, 8)}.jsonl`);
}

export const canReopen: Runtime['canReopen'] = async (conversation, where) =>
  (await transcriptOf(conversation, where)) !== undefined;
