import {join} from 'node:path';
import {agentFiles} from '../../agents/agent-files.ts';
import {commandEnvironment} from '../../agents/environment.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {Rejection, type Delivery} from '../destination.ts';
import type {Check} from '../policy.ts';
import {CheckLog} from './check-log.ts';
import {runCheck} from './run-check.ts';
import {prepareScratch, scratchFolder, type Subject} from './scratch.ts';

type Purpose = 'landing' | 'trial';

interface Occasion extends Pick<Delivery, 'agent' | 'checkout'> {
  landingId: string;
  signal: AbortSignal;
  /** Told of each step, in words that can stand as the landing's reason. */
  onStep: (step: string) => void;
}

/** Runs a landing's checks on a commit, in a scratch checkout. Each purpose has its own, for each target. */
export class Checker {
  readonly #stateFolder: string;
  readonly #purpose: Purpose;
  /** By landing, while its checks run. */
  readonly #live = new Map<string, CheckLog>();

  constructor(stateFolder: string, purpose: Purpose) {
    this.#stateFolder = stateFolder;
    this.#purpose = purpose;
  }

  logOf(agent: AgentRow, landingId: string): string {
    return this.#live.get(landingId)?.text ?? CheckLog.read(this.#logFile(agent, landingId));
  }

  /** Throws a rejection at the first that fails. */
  async run(
    checks: readonly Check[],
    subject: Subject,
    {agent, checkout, landingId, signal, onStep}: Occasion,
  ): Promise<void> {
    if (checks.length === 0) return;
    const log = new CheckLog(this.#logFile(agent, landingId));
    this.#live.set(landingId, log);
    try {
      onStep('preparing a scratch checkout');
      const folder = scratchFolder(this.#stateFolder, checkout) + (this.#purpose === 'trial' ? '-trial' : '');
      for (const warning of await prepareScratch(folder, checkout, subject, signal)) log.addLine(`warning: ${warning}`);

      const own = {CACO_TARGET: checkout.target, CACO_COMMIT: subject.commit};
      const environment = {...commandEnvironment(this.#stateFolder, agent), ...own};
      for (const check of checks) {
        onStep(`running ${check.name}`);
        const failure = await runCheck(check, {landingId, folder, environment, log, signal});
        if (!failure) continue;
        log.addLine(`── ${check.name} ${failure}`);
        throw new Rejection('check_failed', `${check.name} ${failure}`);
      }
    } finally {
      this.#live.delete(landingId);
      log.save();
    }
  }

  #logFile(agent: AgentRow, landingId: string): string {
    return join(agentFiles(this.#stateFolder, agent).folder, 'logs', `${this.#purpose}-${landingId}.log`);
  }
}
