import {join} from 'node:path';
import type {Runtime} from '../runtime.ts';
import {findTranscript} from '../transcripts.ts';
import {codexHome} from './home.ts';

export const canReopen: Runtime['canReopen'] = async ({id, transcript}, where) =>
  (await findTranscript(transcript, join(codexHome(where), 'sessions'), `-${id}.jsonl`)) !== undefined;
