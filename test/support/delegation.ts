import {join, resolve} from 'node:path';
import {DaemonClient} from '../../daemon-client/client.ts';
import {nodeTransport} from '../../daemon-client/node-transport.ts';
import {agentFile, untilResult} from './agents.ts';
import {idleLookalike} from './lookalike.ts';
import {profile, saveProfile} from './profiles.ts';

const SECTIONS = ['What was done', 'Files changed', 'Verification level', 'Blockers and risks', 'Remaining work'];

/** One that passes the result gate. */
export const REPORT = SECTIONS.map((heading) => `## ${heading}\nThe stairs are painted white.\n`).join('');
export const WRITES_REPORT = `printf '${REPORT.replaceAll('\n', '\\n')}' >"$CACO_RESULT_DIR/result.md"`;

const NOTES_TOKEN = 'echo "$CACO_TOKEN" >"$CACO_RESULT_DIR/token"';
export const SHOWS_TOKEN = `${NOTES_TOKEN}; exec cat`;

/** Shell text that waits until `release` is called for its agent. */
export const AWAITS_RELEASE = 'until [ -e "$CACO_RESULT_DIR/go" ]; do sleep 0.05; done';
export const release = (fleet, agent) => fleet.write(agentFile(agent, 'result/go'), '');

/** The agent's record, and `call`, which has the agent's own rights. It must have run `SHOWS_TOKEN`. */
export async function actingAs(fleet, agent) {
  const token = await untilResult(agent, 'token');
  const client = new DaemonClient({stateFolder: fleet.stateFolder, transport: nodeTransport, token});
  const call = (name, input = {}, requestId = undefined) =>
    client.call(name, name.startsWith('herd.') ? input : {agent: agent.id, ...input}, requestId);
  return {...agent, call, env: {CACO_TOKEN: token, CACO_AGENT_ID: agent.id}};
}

/** The profile `script` runs its task as shell text. */
export function saveScriptProfile(fleet) {
  saveProfile(fleet, 'script', profile('description: Runs its task. Nothing more.\ncommand: eval "$CACO_GOAL"'));
  return fleet;
}

/** A parent that does nothing by itself. */
export async function commandParent(fleet, flags = [], name = 'lead') {
  return actingAs(saveScriptProfile(fleet), await fleet.spawn(name, SHOWS_TOKEN, flags));
}

/** A parent that takes a turn for each message, and notes its prompts. Its children may be lookalikes too. */
export async function lookalikeParent(fleet, flags = []) {
  fleet.installScript('claude', `${NOTES_TOKEN}; exec node ${resolve('test/support/lookalike/claude.js')} "$@"`);
  saveProfile(saveScriptProfile(fleet), 'talker', profile('type: claude'));
  return actingAs(fleet, await idleLookalike(fleet, 'lead', flags));
}

/** Resolves to the whole record of a new child that runs this shell text. */
export async function spawnScript(fleet, parent, script, input = {}) {
  const task = `# README.md must stay true\n${script}`;
  const {id} = await parent.call('herd.spawn', {definition: 'script', task, ...input});
  return fleet.agent(id);
}

export const untilOutcome = (fleet, {id}, outcome) =>
  fleet.untilAgent(id, ({delegation}) => delegation.outcome === outcome);

/** A file of a worker's, in its orchestrator's checkout. */
export const runtimeFile = ({checkout}, name, file) => join(checkout, '.pi/agi/.runtime/agents', name, file);
