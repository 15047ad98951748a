import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {startModelServer} from './model-server.ts';
import {until} from './until.ts';

export const MODEL_KEY = 'a-dummy-key-for-the-model';

/** Gives the fleet a scripted model as `llm.smart`. */
export async function withModel(fleet, {model: settings = {}, ...config} = {}) {
  const model = await startModelServer();
  fleet.lastCleanUps.push(() => model.stop());
  fleet.environment.DEMO_KEY = MODEL_KEY;
  const smart = {provider: 'openai-compatible', base_url: model.url, model: 'demo', api_key_env: 'DEMO_KEY'};
  fleet.configure(JSON.stringify({llm: {smart: {...smart, ...settings}}, agents: {stop_grace_secs: 0}, ...config}));
  return model;
}

export const script = (text, more = {}) => ({name: 'A script', reason: 'Why not', type: 'bash', script: text, ...more});
export const cacoItem = (line, more = {}) => ({
  name: line,
  reason: 'Why not',
  type: 'caco_cli',
  args: line.split(' '),
  ...more,
});
export const replyOf = (...suggestions) => JSON.stringify({suggestions});

/** Resolves to a new set that has these items. */
export function suggested(fleet, model, items, flags = []) {
  model.reply(replyOf(...items));
  return fleet.json(['suggest', '--n', '20', ...flags]);
}

export async function itemOf(fleet, set, number) {
  return (await fleet.client.call('suggest.show', {set: set.uuid})).suggestions[number - 1];
}

export function runOf(fleet, set, number) {
  return fleet.client.call('suggest.logs', {set: set.uuid, item: String(number)});
}

/** Resolves to the item's output and run, once the run has this status or the output matches this pattern. */
export function untilRun(fleet, set, number, wanted) {
  const fits = ({run, text}) => (typeof wanted === 'string' ? run.status === wanted : wanted.test(text));
  const look = () => runOf(fleet, set, number).catch(() => undefined);
  const find = () => look().then((found) => found && fits(found) && found);
  return until(`the run to be ${wanted}`, find, async () => JSON.stringify(await look(), null, 2));
}

/** Shell text that notes each time it runs, and how often it has. */
export function tally(fleet, name = 'tally') {
  const file = join(fleet.folder, name);
  return {note: `echo x >>${file}`, count: () => (existsSync(file) ? readFileSync(file, 'utf8').length / 2 : 0)};
}
