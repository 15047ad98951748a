import {paneOf} from '../../agents/run-output.ts';
import type {Below} from '../below.ts';
import {ChildFiles} from './child-files.ts';
import {delegationOf, listIn, type HerdTable} from './herd-table.ts';

type Needs = Pick<Below, 'stateFolder' | 'log' | 'agents'> & {herd: HerdTable};

/** Writes `meta.json` and `log.jsonl` for people to read. Caco itself never reads them. */
export function mirror({stateFolder, log, agents, herd}: Needs, id: string): void {
  const [agent, child] = [agents.get(id), herd.get(id)];
  const {name, profile: definition, type, model, state, reason, parent_id: parent} = agent;
  const meta = {
    ...{id, name, parent, definition, type, model, state, reason, pane: paneOf(agents.runOf(id))?.pane ?? null},
    ...{...delegationOf(child, agent), timeout_ms: child.budget_ms, rescue: child.rescue},
    taskGate: {missing: listIn(child.missing)},
  };
  const lines = herd.reportOf(id).log.map((entry) => `${JSON.stringify(entry)}\n`);
  try {
    const files = new ChildFiles(stateFolder, agent);
    files.write('meta.json', `${JSON.stringify(meta, null, 2)}\n`);
    files.write('log.jsonl', lines.join(''));
  } catch (err) {
    log.warn({err, agent: id}, "a child's files could not be written");
  }
}
