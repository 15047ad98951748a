import {existsSync, readFileSync} from 'node:fs';
import {delimiter, join} from 'node:path';
import {shortRoute} from '../../../daemon-client/locations.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {cacoCommand} from '../../platform/installation.ts';
import {shellCommand} from '../../platform/process/shell-quote.ts';
import type {Environment} from '../../platform/runtimes/runtime.ts';
import {agentFiles, type AgentFiles, type RunFiles} from './agent-files.ts';
import type {AgentRow} from './rows.ts';

export {inheritedFrom} from '../../platform/runtimes/inherited.ts';

const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin';

/** It holds the operator's keys, so it stays in a private file and out of the store. */
export function saveEnvironment(files: AgentFiles, environment: Environment): void {
  writeFile(files.environment, JSON.stringify(environment), {flush: true});
}

export function savedEnvironment(files: AgentFiles): Environment {
  return JSON.parse(readFileSync(files.environment, 'utf8')) as Environment;
}

/** A pruned agent has none. */
export function savedEnvironmentIfAny(files: AgentFiles): Environment {
  return existsSync(files.environment) ? savedEnvironment(files) : {};
}

/** Makes `caco` mean this installation, and this fleet. */
export function withCaco(stateFolder: string, environment: Environment): Environment {
  const path = [join(shortRoute(stateFolder), 'bin'), environment.PATH || SYSTEM_PATH].join(delimiter);
  return {...environment, PATH: path, CACOPHONY_DIR: stateFolder};
}

/** For a command that runs on an agent's behalf, outside its run. It has no token. */
export function commandEnvironment(stateFolder: string, agent: AgentRow): Environment {
  const files = agentFiles(stateFolder, agent);
  return {
    ...withCaco(stateFolder, savedEnvironment(files)),
    CACO_AGENT_ID: agent.id,
    CACO_PROJECT: agent.project,
    CACO_NODE: agent.node,
    CACO_GOAL: agent.goal,
    ...(agent.brief && {CACO_BRIEF: agent.brief}),
    ...(agent.team_role && {CACO_ROLE: agent.team_role}),
    ...(agent.child_policy && {CACO_CHILD: agent.child_policy}),
    ...(agent.parent_id && {CACO_PARENT_ID: agent.parent_id}),
    CACO_RESULT_DIR: files.result,
  };
}

export function runEnvironment(
  stateFolder: string,
  agent: AgentRow,
  run: {token: string; files: RunFiles},
): Environment {
  return {
    ...commandEnvironment(stateFolder, agent),
    CACO_PORT: String(agent.port),
    CACO_TOKEN: run.token,
    CACO_RUN_ID: agent.run_id,
    CACO_RUN_DIR: run.files.folder,
  };
}

/** Agents and their hooks reach Caco through this one path, which follows upgrades of Caco and of Node. */
export function cacoShim(stateFolder: string): string {
  return join(stateFolder, 'bin', 'caco');
}

export function writeCacoShim(stateFolder: string): void {
  writeFile(cacoShim(stateFolder), `#!/bin/sh\nexec ${shellCommand(cacoCommand)} "$@"\n`, {mode: 0o700});
}
