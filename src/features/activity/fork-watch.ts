import type {Logger} from 'pino';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import type {PaneStatus} from '../../platform/hosts/terminal-host.ts';
import type {Reading} from '../../platform/screens/reading.ts';
import {readUsage} from '../../platform/usage/index.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {ForkRow, ForkTable} from '../agents/forks/fork-table.ts';
import {OutputMark} from '../agents/output-mark.ts';
import type {Ledger} from './ledger.ts';
import {readPane} from './watcher.ts';

interface Needs {
  config: LiveConfig;
  log: Logger;
  agents: AgentTable;
  forks: ForkTable;
  hosts: Hosts;
  ledger: Ledger;
}

/** Reads a fork's screen and transcript when its pane has printed. What it spends is its agent's. */
export class ForkWatch {
  readonly #needs: Needs;
  readonly #marks = new Map<string, OutputMark>();

  constructor(needs: Needs) {
    this.#needs = needs;
    needs.forks.on('changed', (fork) => {
      // One last reading counts what it spent after its pane was last seen.
      if (fork.ended_at && this.#marks.delete(fork.id)) this.#inBackground(fork);
    });
  }

  visit = (_: unknown, panes: ReadonlyMap<string, PaneStatus>): void => {
    for (const fork of this.#needs.forks.open()) {
      const [pane, mark] = [panes.get(fork.id), this.#marks.get(fork.id) ?? new OutputMark()];
      if (!pane || !mark.hasNews(pane)) continue;
      this.#marks.set(fork.id, mark);
      mark.see(pane);
      this.#inBackground(fork, pane);
    }
  };

  #inBackground(fork: ForkRow, pane?: PaneStatus): void {
    this.#look(fork, pane).catch((err: unknown) => this.#needs.log.warn({err}, 'a fork could not be looked at'));
  }

  async #look({id, type}: ForkRow, pane: PaneStatus | undefined): Promise<void> {
    const {hosts, config, forks} = this.#needs;
    const reading = pane && (await readPane(hosts, pane.handle, type, config.current.screen_rules[type]));
    if (reading) this.#note(forks.get(id), reading);
    this.#meter(forks.get(id));
  }

  #note(fork: ForkRow, {dialog, isBusy, input}: Reading): void {
    const {agents, forks} = this.#needs;
    const atRest = input === 'absent' ? 'unknown' : 'idle';
    const activity = dialog ? 'asking' : isBusy ? 'working' : atRest;
    const question = dialog?.summary ?? null;
    if (fork.ended_at || (activity === fork.activity && question === fork.question)) return;
    agents.together(() => {
      forks.update(fork.id, {activity, question});
      if (question) agents.tell(agents.get(fork.agent_id), 'fork.asking', `fork ${fork.number} asks ${question}`);
    });
  }

  #meter({id, agent_id: agentId, type, transcript, usage_cursor: cursor}: ForkRow): void {
    const {agents, forks, ledger} = this.#needs;
    const reading = transcript && readUsage(type, transcript, cursor);
    if (!reading || reading.cursor === cursor) return;
    agents.together(() => {
      ledger.add(agentId, reading.entries);
      forks.update(id, {usage_cursor: reading.cursor});
    });
    if (reading.hasMore) setImmediate(() => this.#inBackground(forks.get(id)));
  }
}
