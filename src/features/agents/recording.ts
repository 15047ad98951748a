import {join} from 'node:path';
import type {Config} from '../../platform/config/schema.ts';
import {looksSecret, redactSecrets} from '../../platform/guard/redact.ts';
import type {PaneRequest} from '../../platform/hosts/terminal-host.ts';
import {recordedInTmux} from '../../platform/recording/recorder.ts';
import type {Environment} from '../../platform/runtimes/runtime.ts';
import {runFiles, type AgentFiles} from './agent-files.ts';
import type {AgentRow, RunRow} from './rows.ts';

const MIB = 1024 * 1024;
/** Anything shorter would turn up in ordinary text. */
const SHORTEST_SECRET = 8;

/** It lies among the files of the runs, and so goes with them when the agent is pruned. */
export function recordingFolder({folder}: AgentFiles): string {
  return join(folder, 'runs', 'recording');
}

/** The secret values of an environment as a terminal would show them, a line at a time. The longest comes first. */
export function secretsIn(environment: Environment): string[] {
  return Object.entries(environment)
    .filter(([name, value]) => looksSecret(name) || (!name.startsWith('CACO_') && redactSecrets(value) !== value))
    .flatMap(([, value]) => value.split('\n').map((line) => line.trim()))
    .filter((line) => line.length >= SHORTEST_SECRET)
    .sort((one, other) => other.length - one.length);
}

interface Launching {
  config: Config;
  agent: AgentRow;
  run: RunRow;
  files: AgentFiles;
  environment: Environment;
}

/** Only tmux hands out what a pane prints. */
export function withRecording(request: PaneRequest, {config, agent, run, files, environment}: Launching): PaneRequest {
  const maxBytes = config.agents.recording.max_mb * MIB;
  if (agent.host !== 'tmux' || maxBytes === 0) return request;
  const script = join(runFiles(files, run).folder, 'recorder.pl');
  const recorder = {folder: recordingFolder(files), run: run.number, maxBytes, secrets: secretsIn(environment), script};
  return {...request, argv: recordedInTmux(request.argv, recorder)};
}
