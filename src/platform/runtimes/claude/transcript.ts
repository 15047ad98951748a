import {join, resolve} from 'node:path';
import type {Runtime} from '../runtime.ts';
import {findTranscript, homeFolder} from '../transcripts.ts';

export const canReopen: Runtime['canReopen'] = async ({id, transcript}, {checkout, environment}) => {
  const home = resolve(checkout, environment.CLAUDE_CONFIG_DIR || join(homeFolder(environment), '.claude'));
  return (await findTranscript(transcript, join(home, 'projects'), `/${id}.jsonl`)) !== undefined;
};
