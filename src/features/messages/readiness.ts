import {hasEnded, isActive} from '../../../daemon-client/states.ts';
import {isBorrowed} from '../../platform/hosts/terminal-host.ts';
import type {Judgement} from '../activity/judge.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {MessageRow} from './mailbox.ts';
import type {Obstacle} from './route.ts';

/** Whether an agent can take no message unless the operator resumes it. `caco up` resumes what `caco down` stopped. */
export function isBeyondReach({state, resume_on_up: resumesOnUp}: Pick<AgentRow, 'state' | 'resume_on_up'>): boolean {
  return hasEnded(state) && !(state === 'stopped' && resumesOnUp);
}

export function obstacleInState(agent: AgentRow): Obstacle | undefined {
  if (isBeyondReach(agent)) return {refuse: `it is ${agent.state}`};
  if (agent.intent) return {wait: `its ${agent.intent} is under way`};
  return isActive(agent.state) ? undefined : {wait: `it is ${agent.state}`};
}

/** A dialog can open at any moment of a turn, and Enter would answer it. Only a turn that has long been silent is safe. */
export function obstacleInActivity({type}: AgentRow, judgement: Judgement | undefined): Obstacle | undefined {
  if (!judgement) return {wait: 'its terminal has not been read'};
  const {activity, diagnosis, hasEndedTurn} = judgement;
  if (activity === 'asking') return {wait: 'it waits for an answer'};
  if (hasEndedTurn || diagnosis === 'frozen') return undefined;
  if (activity === 'working') return {wait: 'it is in the middle of a turn'};
  return type === 'command' ? undefined : {wait: 'it is not known to be ready'};
}

export function isInTurn(judgement: Judgement | undefined): boolean {
  return judgement !== undefined && judgement.activity !== 'unknown' && !judgement.hasEndedTurn;
}

/** A borrowed `command` is often the operator's own shell, which would run whatever is typed into it. */
export function mayBeShell(agent: AgentRow): boolean {
  return isBorrowed(agent) && agent.type === 'command';
}

export function obstacleInSender(agent: AgentRow, {kind, sender}: MessageRow): Obstacle | undefined {
  if (!mayBeShell(agent) || (kind === 'message' && sender === 'the operator')) return undefined;
  return {refuse: "its pane may be a shell, so it takes only the operator's own messages"};
}
