import {cliOf, type RuntimeType} from '../runtimes/index.ts';
import {claudeUsage} from './claude.ts';
import {codexUsage} from './codex.ts';
import {piUsage} from './pi.ts';
import type {UsageReader} from './reader.ts';
import {emptyReading, readTranscript} from './transcript.ts';
import type {UsageReading} from './usage.ts';

const readers: Partial<Record<RuntimeType, UsageReader<unknown>>> = {
  claude: claudeUsage,
  codex: codexUsage,
  pi: piUsage,
};

/** Reads on from the cursor of the last reading of this transcript, or from its start. */
export function readUsage(type: RuntimeType, transcript: string, cursor: string | null): UsageReading {
  const reader = readers[cliOf(type)];
  return reader ? readTranscript(reader, transcript, cursor) : emptyReading(cursor);
}
