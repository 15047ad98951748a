import {totalUsage} from '../../../src/features/activity/pricing.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {untilChoices} from '../../support/inbox.ts';
import {idleLookalike, installLookalike} from '../../support/lookalike.ts';
import {isAlive} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();
const newFleet = () => installLookalike(makeFleet());

/** Each of the lookalike's turns takes 1,000 tokens in and 100 out, and so costs $1.50. */
const PRICES = 'prices: [{model: DEMO-*, input: 1000, output: 5000}]\n';
const untilTokens = (fleet, name, tokens) => fleet.untilAgent(name, ({usage}) => usage?.tokens === tokens);

test('tokens are counted once by agent, project and day, and a cost is unknown until there is a price', async () => {
  const fleet = newFleet();
  await Promise.all([idleLookalike(fleet, 'one'), idleLookalike(fleet, 'two')]);
  await fleet.json(['msg', 'send', 'two', '--body', 'Again', '--wait']);
  await untilTokens(fleet, 'one', 1100);
  const two = await untilTokens(fleet, 'two', 2200);

  expect(two).toMatchObject({usage: {cost_usd: null, unpriced_models: ['demo-1']}, context: {tokens: 1100}});
  expect((await fleet.run(['cost'])).stdout).toMatch(/two +2k +200 +0 +unknown[^]*No price is known for demo-1/);

  await fleet.killDaemon();
  fleet.configure(PRICES);
  const {total, agents, projects, days} = await fleet.json(['cost']);
  expect(total).toMatchObject({tokens: 3300, cost_usd: 4.5});
  expect(Object.fromEntries(agents.map(({name, cost_usd: cost}) => [name, cost]))).toEqual({one: 1.5, two: 3});
  expect(projects).toMatchObject([{project: 'lighthouse', cost_usd: 4.5}]);
  expect(days.reduce((sum, day) => sum + day.tokens, 0)).toBe(3300);
  expect((await fleet.refusal(['cost', '--project', 'nowhere'])).code).toBe('project_not_found');
});

test("a CLI's own cost comes first, and one model without a price makes the total unknown", () => {
  const sums = (model, cost) => ({model, cost, input: 1e6, output: 0, cache_read: 1e6, cache_write: 0});
  const prices = [{model: 'a', input: 2, output: 9, cache_read: 0.5}];

  expect(totalUsage([sums('a', 7), sums('a', null)], prices).cost_usd).toBe(9.5);
  expect(totalUsage([sums('a', null), sums('ab', null)], prices)).toMatchObject({cost_usd: null, known_cost_usd: 2.5});
});

test.each([
  'budget: {agent_usd: 2}',
  'budget: {daily_usd: 2}',
  'projects: [{name: lighthouse, budget: {daily_usd: 2}}]',
])('%s pauses an agent that works on past it, and asks', async (budget) => {
  const fleet = newFleet();
  fleet.configure(PRICES + budget);
  await idleLookalike(fleet, 'spender');
  await fleet.json(['msg', 'send', 'spender', '--body', 'spin:', '--wait']);

  expect((await fleet.untilAgent('spender', 'paused')).reason).toContain('$2.00, is used up');
  const [choice] = await untilChoices(fleet);
  expect(choice).toMatchObject({kind: 'escalation', options: ['Leave it paused', 'Allow another $2.00 and go on']});

  await fleet.json(['choices', 'resolve', choice.id, '--option', '2']);
  await fleet.json(['daemon', 'restart']);
  await idleLookalike(fleet, 'witness');
  expect(await fleet.agent('spender')).toMatchObject({state: 'running', activity: 'working', choices: 0});
});

test('a turn past the budget is paused however short it is', async () => {
  const fleet = newFleet();
  await idleLookalike(fleet, 'spender');
  await fleet.untilAgent('spender', ({usage}) => usage !== null);
  fleet.configure(`${PRICES}budget: {agent_usd: 1}`);

  await fleet.json(['msg', 'send', 'spender', '--body', 'say: Done', '--wait']);
  expect(await fleet.untilAgent('spender', 'paused')).toMatchObject({choices: 1});
});

test("a fork that works on past its idle agent's budget has both paused", async () => {
  const fleet = newFleet();
  await idleLookalike(fleet, 'spender');
  await fleet.untilAgent('spender', ({usage}) => usage !== null);
  fleet.configure(`${PRICES}budget: {agent_usd: 1}`);

  await fleet.json(['agent', 'fork', 'spender', '--prompt', 'hang:']);
  expect((await fleet.untilAgent('spender', 'paused')).reason).toContain('$1.00, is used up');
});

test("a budget's pause keeps its reason and its question when the daemon dies in between", async () => {
  const fleet = newFleet();
  await idleLookalike(fleet, 'spender');
  await fleet.untilAgent('spender', ({usage}) => usage !== null);
  await fleet.json(['daemon', 'stop']);
  fleet.configure(`${PRICES}budget: {agent_usd: 1}`);
  const {daemon} = await fleet.json(['daemon', 'start'], {env: {CACO_FAILPOINT: 'budget.asked'}});
  await fleet.client.call('msg.send', {agent: 'spender', body: 'hang:'});
  await until('the daemon to die', () => !isAlive(daemon.pid));

  await fleet.json(['daemon', 'start']);
  expect(await fleet.untilAgent('spender', 'paused')).toMatchObject({
    reason: expect.stringContaining('$1.00, is used up'),
    choices: 1,
  });
});
