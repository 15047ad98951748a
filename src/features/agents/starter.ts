import {EventEmitter} from 'node:events';
import pLimit from 'p-limit';
import {messageOf} from '../../../daemon-client/errors.ts';
import type {FailureCause} from '../../../daemon-client/records/agent.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import {HostError} from '../../platform/hosts/terminal-host.ts';
import {failpoint} from '../../platform/process/failpoint.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import type {Projects} from '../checkouts/projects.ts';
import {agentFiles} from './agent-files.ts';
import type {AgentTable, QueuedAgent} from './agent-table.ts';
import {admit, choosePort} from './capacity.ts';
import type {Ending} from './endings.ts';
import type {Launcher} from './launcher.ts';
import {appendLog} from './run-output.ts';
import type {Turns} from './turns.ts';

const HOLDS_A_PLACE = `NOT away
  AND (state = 'retrying' OR run_id IN (SELECT id FROM runs WHERE phase IN ('preparing', 'launched', 'ready')))`;

const CLONES_AT_ONCE = 4;

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  agents: AgentTable;
  projects: Projects;
  checkouts: Checkouts;
  launcher: Launcher;
  turns: Turns;
  close: (id: string, ending: Ending) => Promise<void>;
}

/** Takes queued agents, as the ceilings allow, as far as an open pane. */
export class Starter extends EventEmitter<{started: []}> {
  /** Set while the fleet goes down. */
  closed = false;
  /** Each may say why a queued agent must wait. One that changes its mind calls `admitQueue`. */
  readonly gates: ((agent: QueuedAgent) => string | undefined)[] = [];
  /** Each may let an agent start past the ceilings, in the place of one that waits for it. */
  readonly lenders: ((agent: QueuedAgent) => boolean)[] = [];
  readonly #needs: Needs;
  readonly #cloning = pLimit(CLONES_AT_ONCE);
  readonly #starts = new Map<string, AbortController>();

  constructor(needs: Needs) {
    super();
    this.#needs = needs;
  }

  reopen(): void {
    this.closed = false;
    this.admitQueue();
  }

  admitQueue(): void {
    const {agents, projects, config} = this.#needs;
    const queue = this.closed ? [] : agents.queue().filter((agent) => this.#passesGates(agent));
    if (queue.length === 0) return;

    const {node, nodes, concurrency} = config.current;
    const ceilings = new Map(projects.all().map(({id}) => [id, projects.ceiling(id)]));
    const admissions = admit(
      agents.columnWhere('project', HOLDS_A_PLACE),
      queue.map(({project}) => project),
      {
        node: nodes.find(({name}) => name === node)?.concurrency.max_agents ?? concurrency.max_agents,
        project: (name) => ceilings.get(name),
      },
    );

    const ports = new Set(agents.columnWhere('port', HOLDS_A_PLACE));
    queue.forEach((agent, index) => {
      const admission = admissions[index];
      if (admission?.admitted || this.lenders.some((lends) => lends(agent))) {
        const port = choosePort(ports, agent.port);
        ports.add(port);
        agents.together(() => {
          agents.updateRun(agents.runOf(agent.id), {phase: 'preparing'});
          agents.changeState(agent.id, 'starting', 'preparing its checkout', {port});
        });
        this.start(agent.id);
        this.emit('started');
      } else if (admission) this.#keepWaiting(agent, admission.reason);
    });
  }

  /** Also takes up a start that an earlier daemon left unfinished. */
  start(id: string): void {
    const controller = new AbortController();
    this.#starts.set(id, controller);
    this.#needs.turns.inBackground(id, () =>
      this.#start(id, controller.signal)
        .catch((error: unknown) => this.#waitForHost(id, error))
        .finally(() => this.#starts.delete(id)),
    );
  }

  interrupt(id: string): void {
    this.#starts.get(id)?.abort();
  }

  #passesGates(agent: QueuedAgent): boolean {
    const reason = this.gates.map((gate) => gate(agent)).find(Boolean);
    if (reason) this.#keepWaiting(agent, reason);
    return !reason;
  }

  #keepWaiting(agent: QueuedAgent, reason: string): void {
    const {agents} = this.#needs;
    if (reason === agent.reason) return;
    agents.together(() => {
      agents.changeState(agent.id, 'pending', reason);
      agents.tell(agent, 'agent.pending', `pending: ${reason}`);
    });
  }

  /** While the host cannot say whether the pane was opened, the start neither fails nor goes on. */
  #waitForHost(id: string, error: unknown): void {
    if (!(error instanceof HostError)) throw error;
    const {agents} = this.#needs;
    const reason = `waiting for its terminal (${error.message})`;
    if (agents.get(id).reason !== reason) agents.changeState(id, 'starting', reason);
  }

  async #start(id: string, signal: AbortSignal): Promise<void> {
    const {agents, checkouts, launcher, close, stateFolder} = this.#needs;
    const agent = agents.get(id);
    const run = agents.runOf(id);
    if (run.phase !== 'preparing' || (await launcher.adopt(agent, run))) return;

    const log = agentFiles(stateFolder, agent).bootstrapLog;
    let cause: FailureCause = 'checkout_failed';
    try {
      appendLog(log, `run ${run.number} (${run.kind})`);
      appendLog(log, 'step prepare_checkout');
      const warnings = await this.#cloning(() => {
        signal.throwIfAborted();
        return checkouts.make(agent.checkout_id, signal);
      });
      for (const warning of warnings) agents.warn(id, warning);

      failpoint('spawn.cloned');
      cause = 'runtime_launch_failed';
      appendLog(log, 'step open_terminal');
      await launcher.launch(agents.get(id), run, signal);
    } catch (error) {
      // The stop that interrupted this is next in turn. A host that was only slow may have opened the pane after all.
      if (signal.aborted || (await launcher.adopt(agent, agents.runOf(id)))) return;
      appendLog(log, `failed: ${messageOf(error)}`);
      await close(id, {
        state: 'failed',
        cause,
        reason: messageOf(error).split('\n')[0] ?? cause,
        output: messageOf(error),
      });
    }
  }
}
