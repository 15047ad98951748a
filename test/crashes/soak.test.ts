import {spawn} from 'node:child_process';
import {appendFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import fc from 'fast-check';
import {configureNode, runningFleets, untilAllMeet, withBroker} from '../support/cluster.ts';
import {fleetMaker} from '../support/fleet.ts';
import {isAlive} from '../support/processes.ts';
import {orders, ORDERS_FOR} from '../support/soak/orders.ts';
import {checkPromises, settle} from '../support/soak/promises.ts';
import {SETTINGS, World} from '../support/soak/world.ts';
import {until} from '../support/until.ts';

const KILLS = Number(process.env.CACO_SOAK_KILLS ?? 12);
const SEED = Number(process.env.CACO_TEST_SEED ?? 1);
const MOST_AGENTS = 5;

const newFleet = fleetMaker();

/** The kill comes so many milliseconds after the order. That is the input, and no wait for anything. */
const round = fc.record({
  victim: fc.constantFrom('daemon', 'daemon', 'daemon', 'tmux', 'broker'),
  afterMs: fc.oneof(fc.nat(30), fc.nat(400)),
  ...{node: fc.nat(1), whom: fc.nat(MOST_AGENTS + 1), what: fc.nat(1000)},
});

function giveOrder(world, {whom, what}) {
  const active = world.agents.filter(({isRetired}) => !isRetired);
  const agent = active[whom];
  if (!agent && whom > MOST_AGENTS) return orders.claim(world);
  if (agent) return orders[ORDERS_FOR[agent.state][what % ORDERS_FOR[agent.state].length]](world, agent);

  // A discarded agent makes room for a new one, and is not looked at again.
  const discarded = active.find(({state}) => state === 'discarded');
  if (active.length >= MOST_AGENTS && !discarded) return orders.claim(world);
  if (active.length >= MOST_AGENTS) discarded.isRetired = true;
  return orders.spawn(world, undefined, world.fleets[what % world.fleets.length].node);
}

/** Nothing, if the node has no tmux server at the moment. */
function serverPid(fleet) {
  try {
    return Number(fleet.tmux('display', '-p', '#{pid}'));
  } catch {
    return undefined;
  }
}

async function killTmux(fleet) {
  const pid = serverPid(fleet);
  if (!pid) return;
  process.kill(pid, 'SIGKILL');
  await until('tmux to die', () => !isAlive(pid));
}

withBroker(
  `every promise holds after each of ${KILLS} kills of a daemon, tmux or the broker, amid random orders`,
  async () => {
    const {broker, fleets} = await runningFleets(newFleet, ['atlas', 'borealis'], SETTINGS);
    const world = await World.open(fleets, (fleet) => configureNode(fleet, SETTINGS));
    const kills = {
      daemon: (fleet) => fleet.killDaemon().then(() => fleet.json(['daemon', 'start'])),
      tmux: killTmux,
      broker: (fleet) => broker.kill({losingItsStore: fleet !== world.fleet}).then(() => broker.start()),
    };

    for (const [index, plan] of fc.sample(fc.noBias(round), {seed: SEED, numRuns: KILLS}).entries()) {
      try {
        const killing = delay(plan.afterMs).then(() => kills[plan.victim](fleets[plan.node]));
        await Promise.all([giveOrder(world, plan), killing]);
        await untilAllMeet(fleets);
        await settle(world);
        await checkPromises(world, {hostDied: plan.victim === 'tmux'});
      } catch (cause) {
        const story = `round ${index + 1} of seed ${SEED}, ${JSON.stringify(plan)}`;
        throw new Error(`${story}; refused so far: ${JSON.stringify(world.refusals)}\n${cause.message}`, {cause});
      }
    }
    if (process.env.CACO_SOAK_KILLS) {
      const {agents, messages, landings, beads, refusals} = world;
      const counts = Object.entries({agents, messages, landings, beads}).map(([what, all]) => `${all.length} ${what}`);
      process.stderr.write(`${counts.join(', ')}; refused: ${JSON.stringify(refusals)}\n`);
    }
  },
  90_000 + KILLS * 15_000,
);

test('the checks catch a twin, lost work, a message that came twice and a commit that no landing made', async () => {
  const fleet = newFleet();
  const world = await World.open([fleet], () => fleet.configure(JSON.stringify(SETTINGS)));
  const agent = await orders.spawn(world);
  orders.edit(world, agent);
  await orders.message(world, agent);
  await settle(world);
  await checkPromises(world);

  fleet.commit({'stray.txt': ''});
  await expect(checkPromises(world)).rejects.toThrow('promise 5');
  appendFileSync(join(world.notes, `heard-${agent.id}`), `${world.messages[0].word}\n`);
  await expect(checkPromises(world)).rejects.toThrow('came too often');
  rmSync(join(agent.checkout, agent.files[0]));
  await expect(checkPromises(world)).rejects.toThrow('promise 4');
  const twin = spawn('cat', {env: {PATH: process.env.PATH, CACO_AGENT_ID: agent.id}});
  fleet.cleanUps.push(() => twin.kill());
  appendFileSync(join(world.notes, `pids-${agent.id}`), `${twin.pid}\n`);
  await expect(checkPromises(world)).rejects.toThrow('promise 2');
});
