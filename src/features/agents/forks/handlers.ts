import type {Handlers} from '../../feature.ts';
import type {Directory} from '../directory.ts';
import type {Turns} from '../turns.ts';
import {forkRecord} from './fork-table.ts';
import {openFork, type ForkNeeds} from './open-fork.ts';

export function forkHandlers({directory, turns, ...needs}: ForkNeeds & {directory: Directory; turns: Turns}): Handlers {
  const {agents, forkPanes} = needs;
  return {
    async 'agent.fork'({type, model, prompt, ...selector}, {caller, requestId}) {
      const id = await directory.find(selector, caller);
      const fork = await turns.take(id, () => openFork(agents.get(id), {type, model, prompt, requestId}, needs));
      return {...directory.describe(id), fork: forkRecord(fork)};
    },

    async 'agent.unfork'({fork: number, ...selector}, {caller}) {
      const id = await directory.find(selector, caller);
      const fork = forkPanes.find(id, number);
      await turns.take(id, () => forkPanes.close(fork.id, 'on request'));
      return {...directory.describe(id), fork: forkRecord(fork)};
    },
  };
}
