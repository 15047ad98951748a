import {isActive, type AgentState} from '../../../daemon-client/states.ts';
import {runtimes} from '../../platform/runtimes/index.ts';
import type {AgentTable} from './agent-table.ts';
import type {AgentRow} from './rows.ts';

/** What a live agent is doing, and how it is. */
export type Condition = Pick<AgentRow, 'activity' | 'question' | 'diagnosis' | 'concern'>;

/** The state of a live agent follows from its condition. */
export function liveState({
  type,
  activity,
  question,
  diagnosis,
  concern,
  recovery,
}: Condition & Pick<AgentRow, 'type' | 'recovery'>): [AgentState, string] {
  if (activity === 'asking') return ['waiting', question ?? 'a question'];
  if (recovery && (!concern || diagnosis === 'merge_conflict' || diagnosis === 'healthy'))
    return ['recovering', recovery];
  if (concern) {
    if (diagnosis === 'auth_failed') return ['waiting', concern];
    return [diagnosis === 'frozen' || diagnosis === 'child_zombie' ? 'stale' : 'running', concern];
  }
  if (activity === 'unknown')
    return ['running', `${type === 'command' ? 'the command' : runtimes[type].title} is running`];
  return ['running', activity === 'idle' ? 'idle, ready for more' : 'working'];
}

/** Says why the agent's work has come back to it, or with null that this is over. */
export function setRecovery(agents: AgentTable, id: string, recovery: string | null): void {
  const agent = agents.get(id);
  if (agent.recovery === recovery) return;
  if (isActive(agent.state)) agents.changeState(id, ...liveState({...agent, recovery}), {recovery});
  else agents.update(id, {recovery});
}

export function setCondition(
  agents: AgentTable,
  agent: AgentRow,
  {activity, question, diagnosis, concern}: Condition,
): void {
  const condition = {activity, question, diagnosis, concern};
  if (Object.entries(condition).every(([key, value]) => agent[key as keyof Condition] === value)) return;

  agents.together(() => {
    const isNewDiagnosis = diagnosis !== agent.diagnosis;
    agents.update(agent.id, {...condition, ...(isNewDiagnosis && {diagnosis_since: new Date().toISOString()})});
    if (!isActive(agent.state)) return;

    const [state, reason] = liveState({...agent, ...condition});
    agents.changeState(agent.id, state, reason);
    if (isNewDiagnosis && concern && state === agent.state)
      agents.tell(agent, `agent.${diagnosis}`, `${state}: ${concern}`);
    if (activity === 'idle' && agent.activity === 'working' && !concern) {
      agents.tell(agent, 'agent.idle', 'finished its turn');
    }
  });
}
