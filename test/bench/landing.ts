import {execFileSync} from 'node:child_process';
import {join} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {configureProject, editIn, untilRadar} from '../support/landing.ts';
import {openCockpit} from '../support/screen.ts';
import {until} from '../support/until.ts';
import {medians} from './measure.ts';
import {fillRepository} from './setting.ts';

export const FILES = 20_000;
export const RADAR_AGENTS = 50;
const ROUNDS = 11;
const CHECK = 'test -e README.md';

/** The median times of a landing by hand and by Caco. Each one's branch is behind by the other's last landing. */
export async function landingTimes(fleet) {
  fillRepository(fleet, FILES);
  configureProject(fleet, {integration: {check: CHECK}});
  const {checkout} = await fleet.spawn('keeper');
  const [worker, scratch] = ['worker', 'scratch'].map((name) => join(fleet.folder, name));
  for (const folder of [worker, scratch]) fleet.git(['clone', '--quiet', '--shared', fleet.repository, folder]);

  async function timeOf(cwd, path, land) {
    fleet.commit({[path]: 'new\n'}, cwd);
    await delay(1100);
    const start = performance.now();
    await land();
    return performance.now() - start;
  }

  function inPlainGit() {
    fleet.git(['status', '--porcelain'], worker);
    fleet.git(['fetch', '--quiet', 'origin'], scratch);
    fleet.git(['checkout', '--quiet', '--force', '--detach', 'origin/main'], scratch);
    fleet.git(['clean', '--quiet', '-ffdx'], scratch);
    fleet.git(['fetch', '--quiet', worker, 'HEAD'], scratch);
    fleet.git(['merge', '--quiet', '--squash', 'FETCH_HEAD'], scratch);
    fleet.git(['commit', '--quiet', '--message', 'Work'], scratch);
    execFileSync('/bin/sh', ['-c', CHECK], {cwd: scratch});
    fleet.git(['pull', '--quiet', '--ff-only', scratch, 'HEAD']);
  }

  async function inCaco() {
    const {status} = await fleet.json(['agent', 'reintegrate', 'keeper', '--wait']);
    if (status !== 'landed') throw new Error(`The landing is ${status}`);
  }

  const first = await timeOf(checkout, 'first', inCaco);
  const [byHand, byCaco] = await medians(ROUNDS, [
    (round) => timeOf(worker, `src/1/by-hand-${round}`, inPlainGit),
    (round) => timeOf(checkout, `src/2/by-caco-${round}`, inCaco),
  ]);
  return {byHand, byCaco, first};
}

/** The times from a turn's end until the cockpit shows its new conflict. All agents have edited one file. */
export async function radarDelays(fleet, size) {
  const lamp = (edits) => [...Array(3 * RADAR_AGENTS).keys()].map((line) => `${edits[line] ?? line}\n`).join('');
  fleet.commit({'lamp.txt': lamp({})});
  const report = (agent, activity) => fleet.client.call('agent.status.set', {agent: agent.id, text: '', activity});
  const agents = [];
  for (let index = 0; index < RADAR_AGENTS; index += 1) {
    const agent = await fleet.spawn(`agent-${index}`);
    editIn(fleet, agent, {'lamp.txt': lamp({[3 * index]: agent.name})});
    await report(agent, 'idle');
    agents.push(agent);
  }
  await fleet.json(['agent', 'conflicts']);
  const cockpit = await openCockpit(fleet, size);

  async function endTurn(index, edits) {
    await report(agents[index], 'working');
    await delay(1000);
    editIn(fleet, agents[index], {'lamp.txt': lamp({[3 * index]: agents[index].name, ...edits})});
    const start = performance.now();
    await report(agents[index], 'idle');
    return start;
  }

  const delays = [];
  for (let index = 1; index <= ROUNDS; index += 1) {
    const start = await endTurn(index, {0: 'clash'});
    await cockpit.shows('⚠');
    delays.push(performance.now() - start);
    await endTurn(index, {});
    await untilRadar(fleet, '');
    await until('the warning to go', () => !cockpit.text.includes('⚠'));
  }
  await cockpit.close();
  return delays;
}
