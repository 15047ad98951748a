import assert from 'node:assert/strict';
import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {isInQueue} from '../../../daemon-client/records/landing.ts';
import {isAlive} from '../processes.ts';
import {until} from '../until.ts';

const notesOf = ({notes}, name) =>
  existsSync(join(notes, name)) ? readFileSync(join(notes, name), 'utf8').split('\n').filter(Boolean) : [];

/** A pid that was used again belongs to a process without the agent's ID. */
function livePids(world, id) {
  const isIts = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8').includes(id);
    } catch {
      return process.platform !== 'linux' && isAlive(pid);
    }
  };
  return [...new Set(notesOf(world, `pids-${id}`))].map(Number).filter(isIts);
}

/** Waits until nothing is under way, and each agent that is said to run does. */
export async function settle(world) {
  const {client} = world.fleet;
  async function underWay() {
    const records = await client.call('agent.list', {all: true});
    const busy = records.filter(({id, state, pid, in_progress: intent, unreachable_since: away, landing}) => {
      const isBetween = ['pending', 'starting', 'retrying', 'stale'].includes(state);
      const isGhost = ['running', 'paused'].includes(state) && !livePids(world, id).includes(pid);
      return isBetween || isGhost || intent || away || (landing && isInQueue(landing.status));
    });
    for (const message of world.messages.filter(({isSettled}) => !isSettled)) {
      const inbox = await client.call('msg.inbox', {agent: message.agent.id});
      message.receipt = inbox.find(({id}) => id === message.id);
      assert.ok(message.receipt, `promise 3: the message ${message.word} is lost`);
      const {status, fate_unknown: isUnknown} = message.receipt;
      message.isSettled = status === 'undelivered' || isUnknown || heard(world, message) > 0;
      if (!message.isSettled) busy.push(message.receipt);
    }
    return busy;
  }
  const look = () => underWay().catch((error) => (error.body?.retryable ? [error.body] : Promise.reject(error)));
  const isQuiet = async () => (await look()).length === 0;
  await until('the fleet to settle', isQuiet, async () => JSON.stringify(await look(), null, 1));
}

function heard(world, {agent, word}) {
  return notesOf(world, `heard-${agent.id}`).filter((line) => line.includes(word)).length;
}

/** The design's nine promises. `hostDied` says that panes were lost since the last check. */
export async function checkPromises(world, {hostDied = false} = {}) {
  const {fleet} = world;
  const listed = await fleet.client.call('agent.list', {all: true});
  const namesOf = (agents) => agents.map(({name}) => name).sort();
  assert.deepEqual(namesOf(listed), namesOf(world.agents), 'promises 2 and 3: each spawn made one agent');

  const landed = fleet.git(['ls-tree', '--name-only', 'main']).split('\n');
  for (const agent of world.agents.filter(({isRetired}) => !isRetired)) {
    const {state, reason, pid} = await fleet.agent(agent.id);
    const about = `${agent.name}, which is ${state}: ${reason}`;
    // A paused agent is not brought back, since that would undo the pause.
    if (hostDied && agent.state === 'paused' && state === 'failed') agent.state = 'stopped';
    else if (state !== 'failed' || agent.state !== 'stopped') assert.equal(state, agent.state, `promise 3: ${about}`);
    if (agent.pid && !hostDied) assert.equal(pid, agent.pid, `promise 1: ${about}`);
    agent.pid = pid;
    assert.deepEqual(livePids(world, agent.id), pid ? [pid] : [], `promise 2: ${about}`);
    const lost = agent.files.filter((name) => !existsSync(join(agent.checkout, name)));
    assert.deepEqual(lost, [], `promise 4: ${about}`);
    assert.ok(reason.trim(), `promise 7: ${about}`);

    if (agent.diffedAt === agent.files.length + landed.length) continue;
    const {files} = await fleet.client.call('agent.diff', {agent: agent.id, summary_only: true});
    const unlanded = agent.files.filter((name) => !landed.includes(name));
    assert.deepEqual(files.map(({path}) => path).sort(), unlanded.sort(), `promises 4 and 9: the diff of ${about}`);
    agent.diffedAt = agent.files.length + landed.length;
  }

  for (const message of world.messages) {
    const most = message.receipt.status === 'undelivered' ? 0 : 1;
    assert.ok(heard(world, message) <= most, `promise 3: ${message.word} came too often`);
  }
  checkLandings(world, landed);
  await checkBeads(world);
  assert.ok(!existsSync(join(world.notes, 'obeyed')), 'promise 8: text was run as a command');
  assert.equal(readFileSync(join(fleet.home, '.gitconfig'), 'utf8'), world.gitConfig, 'promise 9');
}

function checkLandings(world, landed) {
  const {fleet, landings} = world;
  const [, ...commits] = fleet.git(['rev-list', '--reverse', 'main']).split('\n');
  const checked = new Set(notesOf(world, 'checked'));
  assert.deepEqual(
    commits.filter((commit) => !checked.has(commit)),
    [],
    'promise 5: commits that passed no check',
  );
  assert.equal(commits.length, landings.length, 'promises 3 and 5: one commit for each landing');
  const missing = landings.flatMap(({files}) => files).filter((name) => !landed.includes(name));
  assert.deepEqual(missing, [], 'promise 3: files that were to land');
  assert.equal(fleet.git(['status', '--short']), '', "promise 5: the operator's files follow the branch");
}

async function checkBeads({fleet, beads}) {
  const listed = await fleet.client.call('bd.list', {project: 'lighthouse', limit: 1000});
  assert.deepEqual(
    Object.fromEntries(listed.map(({id, assignee}) => [id, [assignee]])),
    Object.fromEntries(beads.map(({id, winners}) => [id, winners])),
    'promise 6: each bead has the one holder whose claim was acknowledged',
  );
}
