import type {Output} from '../../../daemon-client/catalog/index.ts';
import {messageOf} from '../../../daemon-client/errors.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import {isBorrowed} from '../../platform/hosts/terminal-host.ts';
import type {Handlers} from '../feature.ts';
import type {AgentTable} from './agent-table.ts';
import {awaitStart} from './await-start.ts';
import type {Directory} from './directory.ts';
import type {Lifecycle} from './lifecycle.ts';
import {isEnding, type AgentRow} from './rows.ts';
import type {Starter} from './starter.ts';

interface Needs {
  agents: AgentTable;
  directory: Directory;
  starter: Starter;
  lifecycle: Lifecycle;
  hosts: Hosts;
  downSteps: readonly (() => Promise<void>)[];
}

/** `down` and `up`. */
export function fleetHandlers({agents, directory, starter, lifecycle, hosts, downSteps}: Needs): Handlers {
  return {
    async 'fleet.stop'() {
      starter.closed = true;
      try {
        for (const step of downSteps) await step();
        // A dormant agent has no process to stop, and its next message wakes it.
        const own = agents.all().filter((agent) => !isBorrowed(agent));
        const live = own.filter(({state}) => !hasEnded(state) && state !== 'dormant');
        // One that is ending already stays ended, unless an earlier `down` is what ends it.
        const stop = (agent: AgentRow) =>
          lifecycle.end(agent.id, 'stop', {resumeOnUp: !isEnding(agent) || agent.resume_on_up === 1});
        await Promise.all(live.map(stop));
        await hosts.shutDown();
        return {stopped: live.map(({id}) => id)};
      } catch (error) {
        starter.reopen();
        throw error;
      }
    },

    async up() {
      starter.reopen();
      // A `down` that was cut short is finished first. An agent that will not stop has a warning of that.
      const halfDown = agents.where("resume_on_up = 1 AND intent = 'stop'");
      await Promise.allSettled(halfDown.map(({id}) => lifecycle.end(id, 'stop', {resumeOnUp: true})));

      const outcome: Output<'up'> = {resumed: [], failed: []};
      const resume = async (id: string) => {
        try {
          await lifecycle.resume(id, 'restart');
          await awaitStart(agents, id, directory.describe);
          outcome.resumed.push(id);
        } catch (error) {
          outcome.failed.push({id, reason: messageOf(error)});
        }
      };
      await Promise.all(agents.where("resume_on_up = 1 AND state = 'stopped'").map(({id}) => resume(id)));
      return outcome;
    },
  };
}
