import {join, resolve} from 'node:path';
import type {Runtime} from '../runtime.ts';
import {findTranscript, homeFolder} from '../transcripts.ts';

export const canReopen: Runtime['canReopen'] = async ({id, transcript}, {checkout, environment}) => {
  const home = resolve(checkout, environment.CODEX_HOME || join(homeFolder(environment), '.codex'));
  return (await findTranscript(transcript, join(home, 'sessions'), `-${id}.jsonl`)) !== undefined;
};
