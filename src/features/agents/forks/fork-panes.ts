import {existsSync, rmSync} from 'node:fs';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {redactSecrets} from '../../../platform/guard/redact.ts';
import type {Hosts} from '../../../platform/hosts/hosts.ts';
import type {PaneHandle, PaneStatus} from '../../../platform/hosts/terminal-host.ts';
import {ProcessTree} from '../../../platform/process/process-tree.ts';
import {agentFiles, forkFiles, runMark, type RunFiles} from '../agent-files.ts';
import type {AgentTable} from '../agent-table.ts';
import {refuseSurvivors} from '../run-closer.ts';
import {unlessHostError} from '../run-output.ts';
import type {Turns} from '../turns.ts';
import {readSentinels} from '../wrapper.ts';
import type {ForkRow, ForkTable} from './fork-table.ts';

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  agents: AgentTable;
  forks: ForkTable;
  hosts: Hosts;
  turns: Turns;
}

export function paneOfFork({pane}: ForkRow): PaneHandle | undefined {
  return pane ? (JSON.parse(pane) as PaneHandle) : undefined;
}

/** The processes and panes of open forks. Whatever changes them must be in the agent's turn. */
export class ForkPanes {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  find(agentId: string, number: number | undefined): ForkRow {
    const {agents, forks} = this.#needs;
    const open = forks.openOf(agentId);
    const found = number === undefined ? open.length === 1 && open[0] : open.find((fork) => fork.number === number);
    if (found) return found;

    const {name} = agents.get(agentId);
    const numbers = open.map((fork) => fork.number).join(', ');
    const guidance = numbers ? `Name one with --fork: ${numbers}.` : `\`caco agent fork ${agentId}\` opens one.`;
    const problem =
      number === undefined ? `has ${numbers ? 'several forks' : 'no fork'}` : `has no open fork ${number}`;
    throw new Refusal('fork_not_found', `${name} ${problem}`, {guidance});
  }

  filesOf(fork: ForkRow): RunFiles {
    return forkFiles(agentFiles(this.#needs.stateFolder, this.#needs.agents.get(fork.agent_id)), fork);
  }

  /** Nothing, if the pane has gone or its host does not answer. */
  async capture(fork: ForkRow, options: {history: number; color?: boolean}): Promise<string | undefined> {
    const pane = paneOfFork(fork);
    return pane && this.#needs.hosts.of(pane).capture(pane, options).then(redactSecrets, unlessHostError);
  }

  async freeze(agentId: string): Promise<void> {
    for (const fork of this.#needs.forks.openOf(agentId)) {
      await this.#processes(fork).freeze(readSentinels(this.filesOf(fork)).wrapperPid);
    }
  }

  async thaw(agentId: string): Promise<void> {
    for (const fork of this.#needs.forks.openOf(agentId)) await this.#processes(fork).thaw();
  }

  async closeAll(agentId: string): Promise<void> {
    await Promise.all(this.#needs.forks.openOf(agentId).map(({id}) => this.close(id, 'with the first pane')));
  }

  /** Every step can be repeated. */
  async close(id: string, how: string): Promise<void> {
    const {agents, forks, hosts, config} = this.#needs;
    const fork = forks.get(id);
    if (fork.ended_at) return;

    const [agent, files, pane] = [agents.get(fork.agent_id), this.filesOf(fork), paneOfFork(fork)];
    writeFile(files.ending, '');
    refuseSurvivors(agent, await this.#processes(fork).end(config.current.agents.stop_grace_secs * 1000));
    if (pane) await hosts.of(pane).close(pane).catch(unlessHostError);
    rmSync(files.variables, {force: true});
    agents.together(() => {
      forks.update(id, {ended_at: new Date().toISOString()});
      agents.tell(agent, 'fork.closed', `fork ${fork.number} closed ${how}`);
    });
  }

  /** Adopts a pane that an earlier daemon did not live to record, and closes the forks that are over. */
  follow = (_: unknown, panes: ReadonlyMap<string, PaneStatus>): void => {
    const {forks, turns} = this.#needs;
    for (const fork of forks.open()) {
      if (turns.isBusy(fork.agent_id)) continue;
      const [pane, files] = [panes.get(fork.id), this.filesOf(fork)];
      if (pane && pane.handle.pane !== paneOfFork(fork)?.pane)
        forks.update(fork.id, {pane: JSON.stringify(pane.handle)});
      if (pane && !existsSync(files.exit) && !existsSync(files.ending)) continue;
      turns.inBackground(fork.agent_id, () => this.#closeIfOver(fork, files));
    }
  };

  /** A pane that was not listed may only be out of reach, so it is the processes that decide. */
  async #closeIfOver(fork: ForkRow, files: RunFiles): Promise<void> {
    const {exitCode} = readSentinels(files);
    if (existsSync(files.ending)) return this.close(fork.id, 'on request');
    if (exitCode !== undefined) return this.close(fork.id, `as its program exited with code ${exitCode}`);
    if ((await this.#processes(fork).members()).length === 0) await this.close(fork.id, 'with its terminal');
  }

  #processes(fork: ForkRow): ProcessTree {
    return new ProcessTree(runMark(fork, this.filesOf(fork)));
  }
}
