import {existsSync} from 'node:fs';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {savedEnvironment} from '../../agents/environment.ts';
import {secretsIn} from '../../agents/recording.ts';
import type {AgentRow} from '../../agents/rows.ts';

/** The secrets of the operator's shell, and of each agent's. */
export function knownSecrets(stateFolder: string, agents: readonly AgentRow[], client: Environment): string[] {
  const saved = agents.map((agent) => agentFiles(stateFolder, agent)).filter((files) => existsSync(files.environment));
  const all = [client, process.env as Environment, ...saved.map(savedEnvironment)].flatMap(secretsIn);
  return [...new Set(all)].sort((one, other) => other.length - one.length);
}
