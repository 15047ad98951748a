import {hasWork} from '../../../../daemon-client/checkout-text.ts';
import type {Agent} from '../../../../daemon-client/records/agent.ts';
import {isInQueue} from '../../../../daemon-client/records/landing.ts';
import {hasHandedOff} from '../../../../daemon-client/records/lineage.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {count, oneLine} from '../../../../daemon-client/text.ts';
import type {FleetView, SeenAgent} from '../context/fleet-view.ts';
import {workText} from './subject.ts';

const LONGEST_QUESTION = 300;
const NAMES_LISTED = 8;

interface Advice {
  name: string;
  reason: string;
  args: string[];
  allow_multiple_runs?: true;
}

type Seen = Pick<FleetView, 'scope' | 'agents' | 'choices'>;

/** What plain rules suggest, most pressing first, in the form of a model's items. */
export function adviseByRules(view: Seen): object[] {
  const own = view.agents.filter((agent) => !agent.pruned && !agent.borrowed && !agent.in_progress && !agent.awaitsUp);
  const free = own.filter(
    (agent) => agent.choices === 0 && !hasHandedOff(agent) && !isLanding(agent) && !isSeenTo(agent),
  );
  const failed = free.filter(({state}) => state === 'failed');
  const advice = [
    ...view.choices.map(answering),
    ...comingUp(view.agents.filter(({awaitsUp}) => awaitsUp)),
    ...failed.map(resuming),
    ...free.filter((agent) => agent.unfinished && isIdle(agent)).map(finishing),
    ...free.filter(hasFinishedWork).flatMap((agent) => rebasing(agent) ?? landing(agent) ?? []),
    ...pruning(own, failed, view),
  ];
  return advice.map((item) => ({...item, type: 'caco_cli'}));
}

function isLanding({landing: latest}: Agent): boolean {
  return latest !== null && (isInQueue(latest.status) || latest.status === 'pr_open');
}

/** What becomes of its work is for its parent or the board to decide, or a worker is still at it. */
function isSeenTo({parent, driven, mission}: Agent): boolean {
  return parent !== null || driven || Boolean(mission?.worker);
}

function isIdle({state, activity}: Agent): boolean {
  return (state === 'running' || state === 'recovering') && activity === 'idle';
}

function hasFinishedWork(agent: SeenAgent): boolean {
  const {state, diagnosis, changes, unfinished} = agent;
  const isAtRest = (isIdle(agent) && diagnosis === 'healthy') || ['completed', 'stopped', 'dormant'].includes(state);
  return Boolean(changes?.files) && isAtRest && !unfinished;
}

/** A rule cannot know the answer, so the command asks for it. */
function answering(choice: Seen['choices'][number]): Advice {
  const {id, agent_id: agentId, agent_name: name, question, options, takes_text: takesText} = choice;
  // Many programs draw a question mark in front of their prompt.
  const start = oneLine(question.slice(0, LONGEST_QUESTION)).replace(/^\? /, '');
  const asked = start + (question.length > LONGEST_QUESTION ? '…' : '');
  if (options.length > 0 || takesText) {
    const reason = `${name} waits for your answer to: ${asked}\nThe command shows the options and asks you for one.`;
    return {name: `Answer ${name}`, reason, args: ['choices', 'resolve', id], allow_multiple_runs: true};
  }
  const reason = `${name} waits at a prompt that can be answered only in its pane: ${asked}`;
  const args = ['agent', 'logs', agentId, '--lines', '30'];
  return {name: `See what ${name} asks`, reason, args, allow_multiple_runs: true};
}

function resuming({id, name, reason, diagnosis}: Agent): Advice {
  const first = diagnosis === 'auth_failed' ? ' Put its login right first.' : '';
  return {name: `Resume ${name}`, reason: `${name} failed: ${reason}.${first}`, args: ['agent', 'resume', id]};
}

function finishing({id, name, unfinished}: SeenAgent): Advice {
  return {
    name: `Ask ${name} to finish its ${unfinished}`,
    reason: `${name} is idle in the middle of a ${unfinished}, and its work cannot land until that is done.`,
    args: ['msg', 'send', id, '--body', `Your checkout is in the middle of a ${unfinished}. Resolve it and finish it.`],
  };
}

function rebasing({id, name, base, conflicts}: Agent): Advice | undefined {
  const files = conflicts.find(({agent_id: other}) => other === null)?.files;
  if (!files) return undefined;
  return {
    name: `Rebase ${name} onto ${base}`,
    reason: `Its work conflicts with ${base} in ${listed(files)}. The conflicts are left in its checkout, to be resolved.`,
    args: ['agent', 'rebase', id, '--commit'],
  };
}

function landing(agent: Agent): Advice | undefined {
  const {id, name, state, base, mode, persistent, conflicts, landing: latest} = agent;
  const isSettled = hasEnded(state) && (latest?.status === 'recorded' || latest?.status === 'skipped');
  if (mode === 'none' || isSettled) return undefined;

  const reason = [
    `${name} is ${hasEnded(state) ? state : 'idle'}, with ${workText(agent)} not yet on ${base}.`,
    latest?.status === 'rejected' && `Its last landing was rejected: ${latest.reason}.`,
    conflicts.length > 0 && `It conflicts with ${listed(conflicts.map((other) => other.name))}.`,
  ];
  const args = ['agent', persistent ? 'reintegrate' : 'complete', id, '--commit', '--wait'];
  return {name: `Land ${name}`, reason: reason.filter(Boolean).join(' '), args};
}

function comingUp(agents: readonly Agent[]): Advice[] {
  const reason = `\`caco down\` has stopped ${listed(agents.map(({name}) => name))}.`;
  return agents.length > 0 ? [{name: 'Bring the fleet up', reason, args: ['up']}] : [];
}

function pruning(agents: readonly Agent[], toResume: readonly Agent[], {scope}: Seen): Advice[] {
  const spent = agents.filter((agent) => hasEnded(agent.state) && !hasWork(agent) && !agent.persistent);
  if (spent.some((agent) => toResume.includes(agent))) return [];
  // One that was stopped may be wanted again, so it is no reason to prune, though it would go too.
  if (!spent.some(({state}) => state === 'completed' || state === 'discarded')) return [];
  const names = listed(spent.map(({name}) => name));
  return [
    {
      name: `Prune ${count(spent.length, 'checkout')}`,
      reason: `Ended, with nothing left to land: ${names}. Pruning frees the disk, and a pruned agent cannot be resumed.`,
      args: ['prune', 'run', ...(scope.project ? ['--project', scope.project] : [])],
    },
  ];
}

function listed(names: readonly string[]): string {
  const rest = names.length - NAMES_LISTED;
  return names.slice(0, NAMES_LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
