import {fleetMaker} from '../../support/fleet.ts';
import {untilChoices} from '../../support/inbox.ts';
import {agentWithWork, configureProject, untilLanding} from '../../support/landing.ts';

const makeFleet = fleetMaker();

test('a full mailbox holds up no broadcast, and work that cannot go back to it goes to the inbox', async () => {
  const fleet = makeFleet();
  configureProject(fleet, {integration: {check: 'test ! -e gas.txt'}});
  const swamped = await agentWithWork(fleet, 'swamped', {'gas.txt': 'leaks\n'});
  await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  await fleet.json(['agent', 'pause', 'swamped']);
  for (let sent = 0; sent < 1000; sent += 1) await fleet.client.call('msg.send', {agent: swamped.id, body: 'Hello'});

  expect(await fleet.json(['msg', 'broadcast', '--body', 'Lunch'])).toMatchObject([
    {agent_name: 'swamped', status: 'undelivered', reason: '1000 messages already wait for it'},
    {agent_name: 'keeper', status: 'queued'},
  ]);

  await fleet.json(['agent', 'complete', 'swamped']);
  await untilLanding(fleet, swamped, 'rejected');
  const [choice] = await untilChoices(fleet);
  expect(choice.question).toContain('The agent cannot be told: 1000 messages already wait for swamped.');
  expect(await fleet.json(['agent', 'complete', 'keeper', '--wait'])).toMatchObject({status: 'landed'});
});
