import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {sessionOf} from '../../support/agents.ts';
import {profile, saveProfile} from '../../support/profiles.ts';
import {until} from '../../support/until.ts';

export const GREETING = 'hello from pi-agi worker';
export const DELEGATE = 'Delegate a named agent hello';
export const STEER = 'Steer the active worker';
export const INSTRUCTION = 'also create steered.txt containing exactly "steering delivered"';

export const tool = (name, input = {}) => ({call: {name, input}});

/** The two scenarios of spec 003. The worker goes on only once its checkout has a file named `go`. */
export function scriptHello(model) {
  const awaitsGo = {run: 'touch waiting; until [ -e go ]; do sleep 0.1; done'};
  const prompt = 'Create hello.txt, with the greeting';
  model.when(DELEGATE, {...tool('agi_delegate', {name: 'hello', prompt}), answer: 'The turn went on.'});
  model.when(prompt, {steps: [{write: {file: 'hello.txt', content: GREETING}}, awaitsGo], answer: 'It is written.'});
  model.when(STEER, {...tool('agi_steer', {text: INSTRUCTION}), answer: 'It is steered.'});
  model.when('[caco-steer ', {
    write: {file: 'steered.txt', content: 'steering delivered'},
    answer: 'Both are written.',
  });
  model.when('Worker hello is done', {...tool('read', {path: 'hello.txt'}), answer: 'I have verified it.'});
}

/** Starts a pi that asks for no permission. */
export function startPi(fleet, goal, flags = []) {
  saveProfile(fleet, 'free', profile('permissions: bypass'));
  return fleet.json(['agent', 'new', '--type=pi', '--profile=free', '--name=lead', `--goal=${goal}`, ...flags]);
}

export const untilWaiting = (checkout) => until('the worker to wait', () => existsSync(join(checkout, 'waiting')));

/** An agent's pane, as it is now. */
export function paneOf(fleet, agent) {
  const target = ['-t', `=${sessionOf(agent)}:`];
  const text = () => fleet.tmux('capture-pane', '-p', ...target);
  const has = (wanted) => (typeof wanted === 'string' ? text().includes(wanted) : wanted.test(text()));
  return {
    text,
    press: (...keys) => void fleet.tmux('send-keys', ...target, ...keys),
    shows: (...wanted) => until(`the pane to show ${wanted.join(' and ')}`, () => wanted.every(has), text),
    drops: (unwanted) => until(`${unwanted} to leave the pane`, () => !has(unwanted), text),
  };
}
