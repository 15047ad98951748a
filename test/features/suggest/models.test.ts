import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {fleetMaker} from '../../support/fleet.ts';
import {newsOf} from '../../support/inbox.ts';
import {cacoItem, MODEL_KEY, replyOf, script, withModel} from '../../support/suggest.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

const GOOD = replyOf(cacoItem('agent list'), script('pwd'));

async function expectNothingStored(fleet) {
  expect(await fleet.json(['suggest', 'list'])).toEqual([]);
  expect(await newsOf(fleet, 'suggest.created')).toEqual([]);
  expect(existsSync(join(fleet.stateFolder, 'suggest'))).toBe(false);
}

describe.each(['anthropic', 'openai', 'openai-compatible'])('%s', (provider) => {
  test('gives a set, also with prose around it, and too many items are cut with a note', async () => {
    const fleet = newFleet();
    const model = await withModel(fleet, {model: {provider}, suggest: {default_n: 2}});
    model.reply(GOOD, `Here {is} my advice:\n\`\`\`json\n${GOOD}\n\`\`\`\nGood luck!`);
    for (let round = 0; round < 2; round++) {
      expect(await fleet.json(['suggest'])).toMatchObject({
        ...{source: 'model', model: 'smart', notes: []},
        suggestions: [
          {type: 'caco_cli', args: ['agent', 'list'], parse_valid: true, allow_multiple_runs: false},
          {type: 'bash', script: 'pwd', parse_valid: null},
        ],
      });
    }
    expect(JSON.stringify(model.requests[0].headers)).toContain(MODEL_KEY);

    model.reply(replyOf(...Array(500).fill(script('pwd'))));
    const {suggestions, notes} = await fleet.json(['suggest']);
    expect([suggestions.length, notes]).toEqual([2, ['These are the first 2 of 500.']]);
  });

  test('each failure is an error that names its cause, and stores nothing', async () => {
    const fleet = newFleet();
    const model = await withModel(fleet, {model: {provider}});
    const limited = {status: 429, headers: {'retry-after': '3600'}};
    for (const [reply, code] of [
      ['{"suggestions": [{name: oops}]}', 'llm_bad_reply'],
      [{text: GOOD.slice(0, -20), finish: 'length'}, 'llm_bad_reply'],
      [GOOD.slice(0, -20), 'llm_bad_reply'],
      ['I would rather not.', 'llm_bad_reply'],
      ['{"advice": "rest"}', 'llm_bad_reply'],
      [limited, 'llm_rate_limited'],
      [{status: 401, message: `Wrong key ${MODEL_KEY}`}, 'llm_unauthorized'],
    ]) {
      model.reply(reply);
      const error = await fleet.refusal(['suggest']);
      expect({reply, ...error}).toMatchObject({reply, code, exitCode: 1, message: expect.stringContaining('smart')});
      expect(JSON.stringify(error)).not.toContain(MODEL_KEY);
    }

    const silent = await withModel(fleet, {model: {provider, timeout_secs: 1}});
    silent.reply({fault: 'hang'});
    expect(await fleet.refusal(['suggest'])).toMatchObject({code: 'llm_timeout'});
    await expectNothingStored(fleet);
  });
});

test('a caller that gives up cancels the request, and a daemon that is killed stores nothing', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  model.reply({fault: 'hang'}, {fault: 'hang'});
  const asking = fleet.run(['suggest']);
  await until('the request', () => model.requests[0]);
  asking.kill('SIGINT');
  await until('the request to be dropped', () => model.requests[0].isClosed);

  const lost = fleet.client.call('suggest.generate', {environment: fleet.environment}).catch(() => 'lost');
  await until('the second request', () => model.requests[1]);
  await fleet.killDaemon();
  expect(await lost).toBe('lost');
  await expectNothingStored(fleet);
});

test('a model that is named and missing is an error, and rules do not take its place', async () => {
  const fleet = newFleet();
  fleet.configure('suggest: {model: constructor}');
  expect(await fleet.refusal(['suggest'])).toMatchObject({code: 'llm_not_configured'});

  await withModel(fleet, {model: {api_key_env: 'UNSET_KEY'}});
  expect((await fleet.refusal(['suggest'])).message).toContain('UNSET_KEY');
  await expectNothingStored(fleet);
});
