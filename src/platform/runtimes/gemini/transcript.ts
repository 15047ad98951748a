import {join, resolve} from 'node:path';
import type {Runtime} from '../runtime.ts';
import {findTranscript, homeFolder} from '../transcripts.ts';

/** A transcript's name holds only the start of its ID. */
export const canReopen: Runtime['canReopen'] = async ({id, transcript}, {checkout, environment}) => {
  const home = resolve(checkout, environment.GEMINI_CLI_HOME || homeFolder(environment), '.gemini');
  return (await findTranscript(transcript, join(home, 'tmp'), `-${id.slice(0, 8)}.jsonl`)) !== undefined;
};
