import {spawnSync} from 'node:child_process';
import {setTimeout as delay} from 'node:timers/promises';
import {agentFile} from '../support/agents.ts';
import {untilChoices} from '../support/inbox.ts';
import {eventsOf, idleLookalike, installLookalike, pressIn} from '../support/lookalike.ts';
import {openCockpit} from '../support/screen.ts';
import {medians, timeUntilWritten} from './measure.ts';

const PROMPTS = 11;

/** The times from an agent's asking until the Inbox shows its command, with a hook and with none. */
export async function promptDelays(fleet, size) {
  const agent = await idleLookalike(installLookalike(fleet), 'asker');
  const cockpit = await openCockpit(fleet, size);
  cockpit.press('2');

  async function delayOf(order, round) {
    await cockpit.shows('Nothing waits for you');
    // The prompts fall at all points between two of the daemon's rounds.
    await delay(500 + round * 47);
    const shown = timeUntilWritten(cockpit, 'beacon').then(() => Date.now());
    pressIn(fleet, agent, `${order}: beacon`, 'Enter');
    const milliseconds = (await shown) - eventsOf(agent, 'asking').at(-1).at;

    const [{id}] = await untilChoices(fleet);
    await fleet.client.call('choices.resolve', {choice: id, option: 1});
    await fleet.untilAgent('asker', ({activity}) => activity === 'idle');
    return milliseconds;
  }

  const delays = {byHook: [], byScreen: []};
  for (let round = 0; round < PROMPTS; round += 1) {
    delays.byHook.push(await delayOf('run', round));
    delays.byScreen.push(await delayOf('unhooked', round));
  }
  await cockpit.close();
  return delays;
}

/** The median times of an empty Node start, and of the relay as the agent's hook runs it. */
export async function relayTimes(fleet, agent) {
  const input = JSON.stringify({hook_event_name: 'PostToolUse', session_id: agent.session_id});
  const timeOf = (program, ...args) => {
    const start = performance.now();
    const {status} = spawnSync(program, args, {input, env: fleet.environment});
    if (status !== 0) throw new Error(`${program} exited with ${status}`);
    return performance.now() - start;
  };
  const relay = () => timeOf('/bin/sh', '-c', '. "$0"; exec caco hook', agentFile(agent, 'runs/1/env.sh'));
  return medians(41, [() => timeOf(process.execPath, '-e', ''), relay], {pauseMs: 50});
}
