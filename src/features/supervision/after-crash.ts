import type {AgentType} from '../../../daemon-client/records/agent.ts';
import {count} from '../../../daemon-client/text.ts';
import type {RestartPolicy} from '../../platform/config/supervision-schema.ts';
import {secondsAfter} from '../../platform/time.ts';
import type {Ending} from '../agents/endings.ts';
import type {RunRow} from '../agents/rows.ts';

export const LONGEST_BACKOFF_SECS = 3600;

export interface Crash {
  type: AgentType;
  ending: Ending;
  /** Every run of the agent, oldest first. The last is the one that crashed. */
  runs: readonly Pick<RunRow, 'kind' | 'launched_at' | 'ended_at'>[];
}

/** Whether a failed run is tried again, and when. */
export function afterCrash(crash: Crash, policy: RestartPolicy, now: number): Ending {
  const {ending} = crash;
  if (!isWorthRetrying(crash, policy)) return ending;

  const retries = retriesInARow(crash, policy, now);
  if (retries >= policy.attempts) {
    return retries === 0
      ? ending
      : {...ending, reason: `${ending.reason}, and ${count(retries, 'restart')} did not help`};
  }
  const delaySecs = Math.min(policy.delay_secs * 2 ** retries, LONGEST_BACKOFF_SECS);
  const reason = `${ending.reason}; retry ${retries + 1} of ${policy.attempts} after ${delaySecs} s`;
  return {...ending, state: 'retrying', reason, retryAt: secondsAfter(now, delaySecs)};
}

function isWorthRetrying({type, ending: {cause}, runs}: Crash, policy: RestartPolicy): boolean {
  if (cause === 'tmux_socket_dead') return policy.after_reboot;
  if (type === 'command' && !policy.commands) return false;
  // A program that has never started is not going to, but one that has run before may.
  if (cause === 'runtime_launch_failed') return ['revive', 'wake'].includes(runs.at(-1)?.kind ?? '');
  return cause === 'provider_runtime_exited' || cause === 'confirmed_tmux_session_dead';
}

/** The count starts afresh after a run that the operator asked for, or one that outlasted the window. */
function retriesInARow({runs}: Crash, policy: RestartPolicy, now: number): number {
  const lifeMs = ({launched_at: start, ended_at: end}: Crash['runs'][number]) =>
    start === null ? 0 : (end === null ? now : Date.parse(end)) - Date.parse(start);
  const lastGood = runs.findLastIndex((run) => run.kind !== 'revive' || lifeMs(run) > policy.window_secs * 1000);
  return runs.length - 1 - lastGood;
}
