import {fleetMaker} from '../../support/fleet.ts';
import {untilChoices} from '../../support/inbox.ts';
import {agentWithWork, configureProject, untilLanding} from '../../support/landing.ts';

const makeFleet = fleetMaker();

test('work that cannot go back to an agent with a full mailbox goes to the inbox, and the queue moves on', async () => {
  const fleet = makeFleet();
  configureProject(fleet, {integration: {check: 'test ! -e gas.txt'}});
  const swamped = await agentWithWork(fleet, 'swamped', {'gas.txt': 'leaks\n'});
  await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  await fleet.json(['agent', 'pause', 'swamped']);
  for (let sent = 0; sent < 1000; sent += 1) await fleet.client.call('msg.send', {agent: swamped.id, body: 'Hello'});

  await fleet.json(['agent', 'complete', 'swamped']);
  await untilLanding(fleet, swamped, 'rejected');
  const [choice] = await untilChoices(fleet);
  expect(choice.question).toContain('The agent cannot be told: 1000 messages already wait for swamped.');
  expect(await fleet.json(['agent', 'complete', 'keeper', '--wait'])).toMatchObject({status: 'landed'});
});
