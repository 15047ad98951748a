import type {AgentType, FailureCause} from '../../../daemon-client/records/agent.ts';
import {isBorrowed, isGuest, type HostName} from '../../platform/hosts/terminal-host.ts';
import {runtimes} from '../../platform/runtimes/index.ts';
import type {AgentRow} from './rows.ts';
import type {Sentinels} from './wrapper.ts';

export interface Ending {
  state: 'completed' | 'failed' | 'stopped' | 'discarded' | 'retrying' | 'dormant';
  reason: string;
  cause?: FailureCause;
  retryAt?: string;
  /** What to show as its last output, where it never had a pane. */
  output?: string;
  /** Called in the transaction that records the ending. */
  whenRecorded?: () => void;
}

export const DORMANT = {state: 'dormant', reason: 'idle, with no process; a message wakes it'} as const;

/** How a run ends whose agent's intent is to end, or to sleep. */
export function orderedEnding(agent: AgentRow): Ending {
  const {intent, completion, resume_on_up: resumesOnUp} = agent;
  const why = agent.intent_reason ?? 'on request';
  if (isBorrowed(agent)) {
    return {
      state: intent === 'discard' ? 'discarded' : 'stopped',
      reason: `${why}; its pane and checkout are left alone`,
    };
  }
  if (intent === 'sleep') return DORMANT;
  if (intent === 'discard') return {state: 'discarded', reason: `${why}; it can be restored`};
  if (intent === 'complete') return {state: 'completed', reason: completion ?? 'on request'};
  const reason = resumesOnUp ? 'by `caco down`; `caco up` resumes it' : `${why}; its checkout is kept`;
  return {state: 'stopped', reason};
}

/** How a run ended by itself, from what its wrapper wrote. */
export function endingAfterExit(type: AgentType, sentinels: Sentinels, wasReady: boolean): Ending {
  const {title, program} = runtimes[type];
  const exited = `exited with code ${sentinels.exitCode}`;
  const failed = (cause: FailureCause, reason: string): Ending => ({state: 'failed', cause, reason});

  if (sentinels.pid === undefined) {
    if (sentinels.step === 'checkout_bootstrap')
      return failed('checkout_bootstrap_failed', `checkout_bootstrap ${exited}`);
    if (sentinels.step === 'on_start') return failed('runtime_launch_failed', `its on_start hook ${exited}`);
    if (sentinels.step === 'enter_checkout') return failed('checkout_failed', 'its checkout could not be entered');
    const missing = sentinels.step === 'find_runtime' && program;
    const reason = missing
      ? `${missing.name} is not on PATH; install it with \`${missing.install}\``
      : `the wrapper ${exited}`;
    return failed('runtime_launch_failed', reason);
  }
  // A program may exit with 0 on SIGTERM, without having finished.
  if (sentinels.wasTerminated) return failed('provider_runtime_exited', `it was ended by a signal, and ${exited}`);
  if (!program) {
    if (sentinels.exitCode === 0) return {state: 'completed', reason: `the command ${exited}`};
    return failed('provider_runtime_exited', `the command ${exited}`);
  }
  if (!wasReady) return failed('runtime_launch_failed', `${title} ${exited} as it started`);
  if (sentinels.exitCode === 0) return {state: 'stopped', reason: `${title} was quit`};
  return failed('provider_runtime_exited', `${title} ${exited}`);
}

/** How a run ended whose wrapper is gone without a word. */
export function endingAfterLoss(lost: 'pane' | 'server', host: HostName): Ending {
  if (isGuest({host})) return {state: 'stopped', reason: 'the pi that joined has ended'};
  if (isBorrowed({host})) return {state: 'stopped', reason: 'the pane that it borrowed has closed'};
  if (host === 'none') {
    const cause = lost === 'server' ? 'tmux_socket_dead' : 'confirmed_tmux_session_dead';
    return {
      state: 'failed',
      cause,
      reason: lost === 'server' ? 'its process has gone, as after a reboot' : 'its wrapper was killed',
    };
  }
  const server = host === 'herdr' ? 'Herdr' : 'tmux';
  return lost === 'server'
    ? {state: 'failed', cause: 'tmux_socket_dead', reason: `the ${server} server has gone, as after a reboot`}
    : {state: 'failed', cause: 'confirmed_tmux_session_dead', reason: 'its terminal was closed'};
}
