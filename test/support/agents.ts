import {existsSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {until} from './until.ts';

/** A command that notes each of its launches, for `launchesOf`, and then waits. */
export const COUNTS_LAUNCHES = 'echo $$ >>"$CACO_RESULT_DIR/launches"; echo launched; exec cat';

export async function launchesOf(fleet, agent) {
  await fleet.untilOutput(agent.id, 'launched');
  return readAgentFile(agent, 'result/launches').trim().split('\n').length;
}

/** A path in the agent's own folder, which holds its checkout. */
export function agentFile(agent, path) {
  return join(dirname(agent.checkout), path);
}

export function readAgentFile(agent, path) {
  return readFileSync(agentFile(agent, path), 'utf8');
}

/** Resolves to the text of a file in the agent's `result/`, once it ends with a line feed. */
export function untilResult(agent, name) {
  const read = () => (existsSync(agentFile(agent, `result/${name}`)) ? readAgentFile(agent, `result/${name}`) : '');
  return until(`${agent.name} to write ${name}`, () => read().endsWith('\n') && read().trimEnd());
}

export function sessionOf({node, project, id}) {
  return `caco-${node}-${project}-${id}`.replace(/[^\w-]/g, '_');
}

export function typeLine(fleet, agent, line) {
  fleet.tmux('send-keys', '-t', `=${sessionOf(agent)}:`, '-l', `${line}\r`);
}

/** The kinds of the agent's events in the feed, without their `agent.`. */
export async function historyOf(fleet, agent) {
  return (await fleet.client.call('feed', {agent: agent.id})).map(({kind}) => kind.replace('agent.', ''));
}

/** The state of each agent that is listed, by name. */
export async function statesOf(fleet) {
  return Object.fromEntries((await fleet.client.call('agent.list', {})).map(({name, state}) => [name, state]));
}

/** The status of each file in the agent's diff, by path. */
export async function changesOf(fleet, agent) {
  const {files} = await fleet.client.call('agent.diff', {agent: agent.id});
  return Object.fromEntries(files.map(({path, status}) => [path, status]));
}

/** Spawns a command agent and resolves to it once the command has succeeded. */
export async function runToEnd(fleet, name, command, flags = []) {
  const {id} = await fleet.spawn(name, `set -e\n${command}`, flags);
  const ended = await fleet.untilAgent(id, ({state}) => state === 'completed' || state === 'failed');
  if (ended.state === 'failed') throw new Error(`${name} failed: ${ended.reason}\n${ended.last_output}`);
  return ended;
}
