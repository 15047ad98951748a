import {catalog} from '../../../../daemon-client/catalog/index.ts';
import type {Agent} from '../../../../daemon-client/records/agent.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {freeName} from '../../agents/naming.ts';
import {planSpawn} from '../../agents/spawn-plan.ts';
import {namesInUse, storeAgent} from '../../agents/spawn.ts';
import type {Shared} from '../below.ts';

/** What ran elsewhere is never run here unasked. Resuming such a `command` agent opens a shell in its checkout. */
const A_SHELL = 'exec "${SHELL:-sh}"';

type Needs = Pick<Shared, 'stateFolder' | 'config' | 'projects' | 'agents' | 'checkouts'>;

/** What has to be known of an agent that ran elsewhere. */
export type Stranger = Pick<Agent, 'id' | 'name' | 'type' | 'goal'> & {
  project?: string | undefined;
  base?: string | undefined;
};

export type Ending = Pick<Agent, 'state' | 'reason'> &
  Partial<Pick<Agent, 'exit_code' | 'failure_cause' | 'last_output' | 'warnings'>>;

/** Gives an agent that ran elsewhere a row, unless it has one. Nobody sees that until `reveal`. */
export async function storeUnseen(
  {id, name, type, goal, project, base}: Stranger,
  more: {compute?: string; cwd?: string | undefined; environment?: Record<string, string>},
  needs: Needs,
): Promise<void> {
  const {agents} = needs;
  if (agents.evenIfAway('id = ?', id).length > 0) return;
  const program = type === 'command' ? {command: A_SHELL, goal: goal || undefined} : {goal: goal || name};
  const order = catalog['agent.new'].input().parse({type, project, base, ...program, ...more});
  const surroundings = {...needs, config: needs.config.current};
  const plan = await planSpawn(order, surroundings);
  const named = {...order, name: freeName(name, namesInUse(agents, plan.project.id))};
  storeAgent(named, plan, undefined, surroundings, id, () => agents.update(id, {away: 1}));
}

/** Lists the agent here again. The run that waited in the queue ends as given, unless an order has ended it first. */
export function reveal(id: string, ending: Ending, {agents}: Pick<Needs, 'agents'>): void {
  const {state, reason, exit_code = null, failure_cause = null, last_output = null, warnings = []} = ending;
  const agent = agents.get(id);
  agents.together(() => {
    agents.update(id, {away: 0});
    if (!hasEnded(agent.state) && !agent.intent) {
      agents.updateRun(agents.runOf(id), {phase: 'ended', exit_code, ended_at: new Date().toISOString()});
      agents.changeState(id, state, reason, {failure_cause, last_output});
    }
    for (const warning of warnings) agents.warn(id, warning);
  });
}
