import {open, realpath} from 'node:fs/promises';
import {join} from 'node:path';
import type {Runtime} from '../runtime.ts';
import {findTranscript, unlessMissing} from '../transcripts.ts';
import {piHome} from './home.ts';

const LONGEST_HEADER = 16_384;

/** pi looks for an ID only among its working folder's conversations, and starts an empty one if it is not there. */
export const canReopen: Runtime['canReopen'] = async ({id, transcript}, where) => {
  const folder = where.environment.PI_CODING_AGENT_SESSION_DIR || join(piHome(where), 'sessions');
  const file = await findTranscript(transcript, folder, `_${id}.jsonl`);
  if (!file) return false;
  const checkout = (await realpath(where.checkout).catch(unlessMissing)) ?? where.checkout;
  return (await firstLine(file)).includes(`"cwd":${JSON.stringify(checkout)}`);
};

async function firstLine(path: string): Promise<string> {
  const file = await open(path);
  try {
    const {buffer, bytesRead} = await file.read({buffer: Buffer.alloc(LONGEST_HEADER)});
    return buffer.toString('utf8', 0, bytesRead).replace(/\n.*/s, '');
  } finally {
    await file.close();
  }
}
