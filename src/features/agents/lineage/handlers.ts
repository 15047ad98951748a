import type {LiveConfig} from '../../../platform/config/config-file.ts';
import type {Handlers} from '../../feature.ts';
import type {AgentTable} from '../agent-table.ts';
import {awaitStart} from '../await-start.ts';
import type {Directory} from '../directory.ts';
import {checkStart} from '../order-handlers.ts';
import type {Starter} from '../starter.ts';
import type {LineageTable} from './lineage-table.ts';
import type {Recreator} from './recreator.ts';
import {reportLineage} from './report.ts';

interface Needs {
  config: LiveConfig;
  agents: AgentTable;
  directory: Directory;
  starter: Starter;
  lineage: LineageTable;
  recreator: Recreator;
}

export function lineageHandlers({config, agents, directory, starter, lineage, recreator}: Needs): Handlers {
  return {
    async 'agent.status'(input, {caller}) {
      const id = await directory.find(input, caller);
      const status = {...directory.describe(id), ...reportLineage(agents, lineage, id, input)};
      for (const add of directory.details) Object.assign(status, add(agents.get(id)));
      return status;
    },

    async 'agent.recreate'({agent, project, cwd, reason, sync, async, ...differences}, {caller, requestId}) {
      const waits = checkStart({sync, async}, {starter, config});
      const id = await directory.find({agent, project, cwd}, caller);
      const successor = await recreator.recreate(id, {source: 'operator', reason, requestId, differences});
      if (waits) {
        await recreator.untilTakenOver(successor);
        if (!isUnlaunched(agents, successor)) await awaitStart(agents, successor, directory.describe);
      }
      return directory.describe(successor);
    },
  };
}

function isUnlaunched(agents: AgentTable, id: string): boolean {
  return agents.get(id).state === 'stopped' && agents.runOf(id).launched_at === null;
}
