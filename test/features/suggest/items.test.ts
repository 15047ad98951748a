import fc from 'fast-check';
import {draftOf, draftOfText} from '../../../src/features/suggest/items/draft.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {untilChoices} from '../../support/inbox.ts';
import {awkwardText, forAll} from '../../support/seeded.ts';
import {cacoItem, itemOf, replyOf, script, suggested, withModel} from '../../support/suggest.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

test.each([
  [cacoItem('agent resume keeper'), 'caco agent resume keeper'],
  [cacoItem('caco agent list --json'), 'caco agent list --json'],
  [cacoItem('msg send keeper --file notes.md'), 'caco msg send keeper --file notes.md'],
  [cacoItem('x', {type: 'CACO_CLI', args: "search 'two words'"}), "caco search 'two words'"],
  [cacoItem('x', {args: ['feed', '--limit', 5], script: 'unused'}), 'caco feed --limit 5'],
  [cacoItem('agent.status.set hi --id keeper', {type: 'caco_action'}), 'caco agent status set hi --id keeper'],
  [cacoItem('agent list', {type: 'caco_action'}), 'caco agent list'],
  [script('cd docs\r\nls', {args: null}), 'cd docs\nls'],
])('a valid item gives its exact command: %j', (item, command) => {
  expect(draftOf(item)).toMatchObject({command, error: undefined, allowMultipleRuns: false});
});

test.each([
  [cacoItem('agent dance'), '`caco agent dance` is not a command'],
  [cacoItem('agent list --colour'), "unknown option '--colour'"],
  [cacoItem('agent list --state sleepy'), 'state'],
  [cacoItem('agent stop'), 'Name an agent'],
  [cacoItem('review comment keeper --line 1'), 'path is required'],
  [cacoItem('suggest run latest 1'), 'another suggestion'],
  [cacoItem('x', {args: []}), 'is not a command'],
  [cacoItem('x', {args: [{}]}), 'not a list of words'],
  [cacoItem('x', {args: 'agent list; reboot'}), 'not a list of words'],
  [cacoItem('search a\0b'), 'control characters'],
  [script('echo safe\r#\x1b[2K'), 'control characters'],
  [script('echo \u202egnp.exe'), 'control characters'],
  [script('x'.repeat(65_537)), 'longer than the limit'],
  [script(' '), 'no script'],
  [script('pwd', {type: 'python'}), 'its type is not one of'],
  [script('pwd', {name: undefined}), 'no name'],
  [script('pwd', {reason: 7}), 'no reason'],
  ['restart everything', 'not an object'],
  [null, 'not an object'],
])('an invalid item is kept, and says why: %#', (item, why) => {
  expect(draftOf(item).error).toContain(why);
});

test('whatever a model gives can be read as an item', () => {
  const fields = {
    name: fc.jsonValue(),
    type: fc.constantFrom('bash', 'caco_cli', 'caco_action'),
    script: fc.jsonValue(),
  };
  const word = fc.oneof(awkwardText, fc.constantFrom('agent', 'new', 'feed', '--env', '--', '--json', '--request-id'));
  forAll([fc.oneof(fc.jsonValue(), fc.record({...fields, args: fc.array(word)}))], (value) => {
    expect(draftOf(value).error).toEqual(expect.any(String));
  });
});

test("an item's command, edited and left as it is, has the same words", () => {
  forAll([awkwardText], (body) => {
    const item = draftOf(cacoItem('x', {args: ['msg', 'send', 'keeper', '--body', body]}));
    fc.pre(item.error === undefined && !body.includes('~'));
    expect(draftOfText(item.command, item)).toMatchObject({type: 'caco_cli', args: item.args});
  });
});

test('an item of an unknown type is invalid, and is not judged as shell text', async () => {
  const fleet = newFleet();
  const set = await suggested(fleet, await withModel(fleet), [script('print(1)', {type: 'python'})]);
  expect(set.suggestions).toMatchObject([{parse_valid: false, denied: null}]);
  await expect(fleet.client.call('suggest.run', {set: set.uuid, item: '1', environment: {}})).rejects.toMatchObject({
    body: {code: 'suggest_item_invalid'},
  });
});

test('an invalid item is stored and shown beside the valid ones', async () => {
  const fleet = newFleet();
  const items = [cacoItem('agent dance', {name: 'Dance\x1b]0;title\x07'}), 7, cacoItem('status')];
  const {suggestions} = await suggested(fleet, await withModel(fleet), items);
  expect(suggestions.map(({parse_valid: isValid}) => isValid)).toEqual([false, false, true]);

  const {stdout} = await fleet.run(['suggest', 'show']);
  expect(stdout).toMatch(
    /1\. Dance.*\[invalid]\n.*\n +\$ caco agent dance\n +Invalid: `caco agent dance` is not a command/,
  );
  expect(stdout).not.toContain('\x1b');
});

test('what is destructive, lands, answers or runs shell text carries a caution', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  await fleet.spawn('keeper');
  await fleet.json(['choices', 'ask', 'keeper', '--question', 'Drop the table?', '--option', 'Yes']);
  const [{id}] = await untilChoices(fleet);
  const cautions = {
    'agent discard keeper': expect.stringContaining('destructive'),
    'agent complete keeper': expect.stringContaining('lands'),
    'agent new --command make': expect.stringContaining('what an agent runs'),
    'project add . --trust': expect.stringContaining('own files run'),
    'cluster join CODE': expect.stringContaining('run commands here'),
    [`choices resolve ${id} --option 1`]: 'It answers "Yes" to keeper, which asks: Drop the table?',
    [`choices resolve ${id}`]: null,
    'msg send keeper --body reboot': expect.stringContaining('may be a shell'),
    'agent nudge keeper reboot': expect.stringContaining('may be a shell'),
    'msg broadcast --body reboot': expect.stringContaining('may be a shell'),
    'agent nudge keeper': null,
    'prune run --dry-run': null,
    'agent pause keeper': null,
  };
  const {suggestions} = await suggested(fleet, model, [
    ...Object.keys(cautions).map((line) => cacoItem(line)),
    script('ls'),
  ]);
  expect(suggestions.map(({caution}) => caution)).toEqual([
    ...Object.values(cautions),
    expect.stringContaining('script'),
  ]);
});

test('an item says how its agent has changed, also while the model was thinking', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  const keeper = await fleet.spawn('keeper');
  await fleet.spawn('asker');
  await fleet.json(['choices', 'ask', 'asker', '--question', 'Why?']);
  const [choice] = await untilChoices(fleet);
  const items = [cacoItem('agent nudge keeper'), script('caco agent logs keeper | tail'), cacoItem('agent stop ghost')];
  const set = await suggested(fleet, model, [...items, cacoItem(`choices resolve ${choice.id} --text So`)]);
  const changes = async () => (await fleet.json(['suggest', 'show', set.uuid])).suggestions.map(({changed}) => changed);
  expect(set.suggestions[0].agent_id).toBe(keeper.id);
  expect(await changes()).toEqual([null, null, 'No one agent is called ghost', null]);

  let answer;
  model.reply({text: replyOf(items[0]), after: new Promise((resolve) => (answer = resolve))});
  const thinking = fleet.json(['suggest']);
  await until('the second request', () => model.requests[1]);
  await fleet.json(['agent', 'pause', 'keeper']);
  await fleet.json(['choices', 'resolve', choice.id, '--text', 'Because']);
  answer();

  const paused = 'keeper was running, and is now paused';
  expect((await thinking).suggestions[0].changed).toBe(paused);
  expect(await changes()).toEqual([paused, paused, 'No one agent is called ghost', 'asker no longer asks this']);

  await fleet.json(['agent', 'discard', 'keeper']);
  await fleet.spawn('keeper');
  expect((await itemOf(fleet, set, 1)).changed).toBe('keeper now means another agent');
});
