import {existsSync, rmSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {agentFile, readAgentFile, sessionOf} from './agents.ts';
import {until} from './until.ts';

/**
 * Puts a `claude` on the PATH that draws the real one's screens and fires its hooks. A prompt may end in an order:
 * `run: COMMAND` asks permission (`twice:` does so twice, and `unhooked:` with no hook), `choose: QUESTION|A|B` asks a
 * question, `spin:` and `hang:` work until Esc, `background:` leaves a task behind, `say: TEXT` replies, `crash:` exits.
 */
export function installLookalike(fleet) {
  fleet.installScript('claude', `exec node ${resolve('test/support/lookalike/claude.js')} "$@"`);
  return fleet;
}

export function spawnLookalike(fleet, name, goal = 'Keep watch', flags = []) {
  return fleet.json(['agent', 'new', '--type', 'claude', '--name', name, '--goal', `Please ${goal}`, ...flags]);
}

/** Spawns one, and resolves to it when its first turn has ended. */
export async function idleLookalike(fleet, name, flags = []) {
  await spawnLookalike(fleet, name, 'keep watch', flags);
  return fleet.untilAgent(name, ({activity}) => activity === 'idle');
}

/** How every lookalike's next turns go: 429, 401, 404 or `crash`. With nothing, they go well again. */
export function setProvider(fleet, reply) {
  if (reply) fleet.write(join(fleet.home, 'provider'), String(reply));
  else rmSync(join(fleet.home, 'provider'), {force: true});
}

/** What it has noted of one kind: `prompt`, `context`, `answered`, `asking`, `ran`, `denied` or `answer`. */
export function eventsOf(agent, kind) {
  if (!existsSync(agentFile(agent, 'result/events.jsonl'))) return [];
  const lines = readAgentFile(agent, 'result/events.jsonl').split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line)).filter((event) => event.kind === kind);
}

export const notesOf = (agent, kind) => eventsOf(agent, kind).map(({text}) => text);

export function untilNotes(agent, kind, amount = 1) {
  const find = () => notesOf(agent, kind).length >= amount && notesOf(agent, kind);
  return until(`${agent.name} to note ${amount} of ${kind}`, find, () => JSON.stringify(notesOf(agent, kind)));
}

/** Presses keys in an agent's pane, by tmux's names for them. */
export function pressIn(fleet, agent, ...keys) {
  fleet.tmux('send-keys', '-t', `=${sessionOf(agent)}:`, ...keys);
}
