import {join} from 'node:path';
import type {Runtime} from '../runtime.ts';
import {findTranscript, homeFolder} from '../transcripts.ts';

export const canReopen: Runtime['canReopen'] = async ({id, transcript}, {environment}) => {
  const home = environment.PI_CODING_AGENT_DIR || join(homeFolder(environment), '.pi', 'agent');
  const folder = environment.PI_CODING_AGENT_SESSION_DIR || join(home, 'sessions');
  return (await findTranscript(transcript, folder, `_${id}.jsonl`)) !== undefined;
};
