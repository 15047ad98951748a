import {setTimeout as delay} from 'node:timers/promises';
import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import {failpoint} from '../../platform/process/failpoint.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import type {Projects} from '../checkouts/projects.ts';
import type {Call, Handlers} from '../feature.ts';
import type {AgentTable} from './agent-table.ts';
import {awaitCompletion} from './await-completion.ts';
import {awaitStart} from './await-start.ts';
import {joinAsGuest} from './borrowed/guest.ts';
import {register} from './borrowed/register.ts';
import type {Directory} from './directory.ts';
import type {Lifecycle} from './lifecycle.ts';
import {createRivals} from './rivals.ts';
import type {Refresher} from './profiles/refresh.ts';
import {spawnOptions} from './spawn-plan.ts';
import {createAgent, type Errands} from './spawn.ts';
import type {Starter} from './starter.ts';

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  agents: AgentTable;
  directory: Directory;
  projects: Projects;
  checkouts: Checkouts;
  starter: Starter;
  lifecycle: Lifecycle;
  refresher: Refresher;
  errands: Errands;
}

export function orderHandlers(needs: Needs): Handlers {
  const {stateFolder, config, agents, directory, projects, checkouts, starter, lifecycle, refresher} = needs;
  const surroundings = () => ({stateFolder, config: config.current, projects});

  async function end(order: 'stop' | 'discard', input: ParsedInput<'agent.stop'>, {caller}: Call) {
    const id = await directory.find(input, caller);
    const ended = lifecycle.end(id, order).then(() => true);
    const finished = await Promise.race([ended, delay(input.wait_secs * 1000, false, {ref: false})]);
    return {...directory.describe(id), stopped: finished, completed: finished};
  }

  return {
    async 'agent.new'(order, {requestId}) {
      const waits = checkStart(order, needs);
      const id = await createAgent(order, requestId, {...surroundings(), agents, checkouts}, needs.errands);
      failpoint('spawn.stored');
      starter.admitQueue();
      if (waits) await awaitStart(agents, id, directory.describe);
      return directory.describe(id);
    },

    async 'agent.run'({wait_secs: seconds, ...order}, {requestId}) {
      checkStart({}, needs);
      const id = await createAgent(order, requestId, {...surroundings(), agents, checkouts}, needs.errands);
      starter.admitQueue();
      return awaitCompletion(agents, id, seconds, directory.describe);
    },

    async 'compare.start'(order, {requestId}) {
      checkStart({}, needs);
      const ids = await createRivals(order, requestId, {...surroundings(), agents, checkouts});
      starter.admitQueue();
      return ids.map(directory.describe);
    },

    'agent.register': async (order, {requestId}) => directory.describe(await register(order, requestId, needs)),

    'agent.join': (order) => joinAsGuest(order, needs),

    'agent.options': (input) => spawnOptions(input, surroundings()),

    async 'agent.pause'(input, {caller}) {
      const id = await directory.find(input, caller);
      await lifecycle.pause(id);
      return directory.describe(id);
    },

    async 'agent.resume'(input, {caller}) {
      const waits = checkStart(input, needs);
      const id = await directory.find(input, caller);
      await refresher.beforeResume(id, Object.keys(input.env));
      await lifecycle.resume(id, 'resume', input.env);
      if (waits) await awaitStart(agents, id, directory.describe);
      return directory.describe(id);
    },

    'agent.stop': (input, call) => end('stop', input, call),
    'agent.discard': (input, call) => end('discard', input, call),

    async 'agent.restore'(input, {caller}) {
      const id = await directory.find(input, caller);
      await lifecycle.restore(id);
      return directory.describe(id);
    },
  };
}

/** Refuses a start that cannot be, and says whether the caller waits for it. */
export function checkStart(
  mode: {sync?: boolean | undefined; async?: boolean | undefined},
  {starter, config}: Pick<Needs, 'starter' | 'config'>,
): boolean {
  if (starter.closed) throw new Refusal('daemon_stopping', 'The fleet is going down', {guidance: 'Run `caco up`.'});
  if (mode.sync && mode.async) {
    throw new Refusal('invalid_request', 'A start cannot be both sync and async', {guidance: 'Give one of them.'});
  }
  return mode.sync ?? !(mode.async ?? config.current.agents.async_spawn);
}
