import {setTimeout as delay} from 'node:timers/promises';
import fc from 'fast-check';
import {readAgentFile} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {messagesOf} from '../../support/inbox.ts';
import {idleLookalike, installLookalike, notesOf} from '../../support/lookalike.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

const AGENTS = 10;
const EACH = 20;
const RECORDER = `stty raw -echo; printf '\\033[?2004hready\\r\\n'; exec cat >"$CACO_RESULT_DIR/bytes"`;
/** How long each daemon lives. These are the random moments, not waits for anything. */
const LIVES_MS = fc.sample(fc.noBias(fc.integer({min: 0, max: 700})), {seed: 7, numRuns: 500});

const bodyOf = ({name}, number) => `${name} message ${number}\nand its second line`;

function receivedBy(agent) {
  if (agent.type === 'claude')
    return notesOf(agent, 'prompt')
      .slice(1)
      .map((text) => text.replace(/^\[.*?\] | $/g, ''));
  const turns = readAgentFile(agent, 'result/bytes').split('\r').slice(0, -1);
  return turns.map((text) => text.replace(/^\x1b\[200~([^\x1b]*)\x1b\[201~$/, '$1'));
}

test('200 messages to 10 agents arrive once each and in order, through daemon kills at random moments', async () => {
  const fleet = installLookalike(newFleet());
  const agents = [];
  for (let index = 0; index < AGENTS; index += 1) {
    agents.push(await (index % 2 ? fleet.spawn(`command-${index}`, RECORDER) : idleLookalike(fleet, `cli-${index}`)));
    if (index % 2) await fleet.untilOutput(agents[index].id, 'ready');
  }

  // A client whose reply is lost repeats its request under the same ID.
  async function sendAll(agent) {
    for (let number = 0; number < EACH; number += 1) {
      const send = () =>
        fleet.client.call('msg.send', {agent: agent.id, body: bodyOf(agent, number)}, `${agent.id}-${number}`);
      await until('a daemon to take the message', () => send().catch(() => undefined));
    }
  }
  const sending = Promise.all(agents.map(sendAll));

  let kills = 0;
  while (kills < LIVES_MS.length && agents.some((agent) => receivedBy(agent).length < EACH)) {
    await delay(LIVES_MS[kills]);
    await fleet.killDaemon();
    kills += 1;
    await fleet.json(['status']);
  }
  await sending;

  expect(kills).toBeGreaterThanOrEqual(5);
  for (const agent of agents) {
    const isSettled = ({status, reason}) => status === 'accepted' || reason.includes('gives no receipt');
    await until(
      'every receipt',
      async () => (await messagesOf(fleet, agent)).every(isSettled),
      async () => JSON.stringify(await messagesOf(fleet, agent)),
    );
    const bodies = Array.from({length: EACH}, (_, number) => bodyOf(agent, number));
    expect(receivedBy(agent)).toEqual(bodies);
    expect((await messagesOf(fleet, agent)).map(({body}) => body)).toEqual(bodies);
  }
}, 240_000);
