import pLimit from 'p-limit';
import {systemTable} from '../../process/process-tree.ts';
import type {KnownPanes, PaneHandle, PaneRequest, Survey, TerminalHost} from '../terminal-host.ts';
import {HerdrRefusal, unlessGone} from './api.ts';
import {HerdrPanes} from './herdr-panes.ts';
import {checkServer, startServer} from './program.ts';
import type {HerdrPane, HerdrWorkspace} from './records.ts';

/** A pane's label names its run and its workspace, and is given in the step that makes the pane. */
const LABEL = /^caco run (\S+) of (.+)$/;
/** A restart brings a pane back with its label and a new shell. Only the process that Caco launched has this. */
const MARK = {name: 'CACO_HERDR_PANE', value: '1'};
/** A process shows no variables at the instant that it executes another program, so a shell is asked again. */
const ASK_AGAIN_MS = 5000;
/** Agents bring their own environment. Neither the server's, which may be anyone's, nor its address is passed on. */
const PANE_VARIABLES = ['PATH', 'HOME', 'TERMINFO', 'TERMINFO_DIRS'];

interface Owner {
  run: string;
  session: string;
}

/** Gives each agent an unfocused workspace on a server that others may use too. */
export class HerdrHost extends HerdrPanes implements TerminalHost {
  readonly #oneAtATime = pLimit(1);
  /** By terminal, so a pane stays its run's when someone renames it. */
  readonly #owners = new Map<string, Owner>();
  /** By terminal: when it was found to hold a restored shell. */
  readonly #restored = new Map<string, number>();
  #checking: Promise<void> | undefined;

  async launch(request: PaneRequest): Promise<PaneHandle> {
    // Launches that come together share one check, and start one server.
    await (this.#checking ??= this.#ensureServer().finally(() => (this.#checking = undefined)));
    return this.#oneAtATime(async () => {
      const [, , existing] = (await this.#owned()).find(([run]) => run === request.run) ?? [];
      if (existing) return existing;
      await this.#closeWorkspaces(request.session);
      return this.#open(request);
    });
  }

  survey(known: KnownPanes = () => []): Promise<Survey> {
    for (const [run, {session, pane}] of known()) this.#owners.set(pane, {run, session});
    return this.surveyOf(() => this.#owned());
  }

  /** In turn with launches, since a workspace is known by a label that the agent's next run has too. */
  close({session, pane: terminal}: PaneHandle): Promise<void> {
    return this.#oneAtATime(async () => {
      const ours = (await this.#owned()).filter(([, , handle]) => handle.session === session);
      if (ours.every(([, , handle]) => handle.pane === terminal)) await this.#closeWorkspaces(session);
      // Someone may have renamed the workspace, or moved the pane into one of their own.
      const left = (await this.list()).find((pane) => pane.terminal_id === terminal);
      if (left) await this.#closePane(left);
    });
  }

  async #ensureServer(): Promise<void> {
    if ((await checkServer(this.socket, this.settings.environment)).isRunning) return;
    await startServer(this.socket, this.settings.environment);

    // The server has brought back the panes of runs that ended with it, and nobody has used their shells yet.
    const live = new Set((await this.#owned()).map(([, pane]) => pane.terminal_id));
    for (const pane of await this.list()) {
      if (this.#restored.has(pane.terminal_id) && !live.has(pane.terminal_id)) await this.#closePane(pane);
    }
  }

  /** A workspace can only be made with a shell, whose tab is then replaced. So nothing is typed, and no rc file matters. */
  async #open({session, run, argv}: PaneRequest): Promise<PaneHandle> {
    const {environment} = this.settings;
    const variables = PANE_VARIABLES.flatMap((name) => (environment[name] ? `${name}=${environment[name]}` : []));
    const command = ['/usr/bin/env', '-i', `${MARK.name}=${MARK.value}`, 'TERM=xterm-256color', ...variables, ...argv];
    const label = `caco run ${run} of ${session}`;
    const root = {type: 'pane', command, label, cwd: '/', env: {[MARK.name]: MARK.value}};

    const {tab} = await this.call('workspace.create', {label: session, cwd: '/', focus: false});
    try {
      const {layout} = await this.call('layout.apply', {tab_id: tab.tab_id, focus: false, root});
      const found = await this.call('pane.get', {pane_id: layout.root.pane_id}).catch(unlessGone);
      // A pane whose process has already ended gets a handle that names no terminal.
      if (found) this.#owners.set(found.pane.terminal_id, {run, session});
      return this.#handle(session, found?.pane.terminal_id ?? '');
    } catch (error) {
      // A refusal leaves the shell. With no answer the run may have begun, and is adopted if so.
      if (error instanceof HerdrRefusal) await this.#closeWorkspaces(session);
      throw error;
    }
  }

  /** By label, looked up just now: after a restart, a stored ID may be someone else's. */
  async #closeWorkspaces(session: string): Promise<void> {
    for (const {workspace_id: id, label} of await this.#closable()) {
      if (label === session) await this.call('workspace.close', {workspace_id: id}).catch(unlessGone);
    }
  }

  /** A workspace closes with its last pane. */
  async #closePane({pane_id: id, workspace_id: home}: HerdrPane): Promise<void> {
    if (!(await this.#closable()).some(({workspace_id: other}) => other === home)) return;
    await this.call('pane.close', {pane_id: id}).catch(unlessGone);
  }

  /**
   * Closing a workspace from which someone has made worktrees would close theirs too. It is left to go by itself, when
   * the run's processes end.
   */
  async #closable(): Promise<HerdrWorkspace[]> {
    const {workspaces} = await this.call('workspace.list', {});
    const groups = new Set(workspaces.map(({worktree}) => worktree?.is_linked_worktree && worktree.repo_key));
    return workspaces.filter(
      ({worktree}) => !worktree || worktree.is_linked_worktree || !groups.has(worktree.repo_key),
    );
  }

  async #owned(): Promise<[run: string, HerdrPane, PaneHandle][]> {
    const known = [...this.#owners.keys(), ...this.#restored.keys()];
    const panes = await this.list();
    const live = new Set(panes.map((pane) => pane.terminal_id));
    for (const terminal of known.filter((other) => !live.has(other))) {
      this.#owners.delete(terminal);
      this.#restored.delete(terminal);
    }

    await this.#recognise(panes.filter((pane) => this.#isUndecided(pane)));
    return panes.flatMap((pane) => {
      const owner = this.#owners.get(pane.terminal_id);
      return owner ? [[owner.run, pane, this.#handle(owner.session, pane.terminal_id)]] : [];
    });
  }

  #isUndecided({terminal_id: terminal, label}: HerdrPane): boolean {
    if (this.#owners.has(terminal) || !LABEL.test(label ?? '')) return false;
    return performance.now() - (this.#restored.get(terminal) ?? -Infinity) > ASK_AGAIN_MS;
  }

  async #recognise(panes: readonly HerdrPane[]): Promise<void> {
    if (panes.length === 0) return;
    const processes = await systemTable.read({variable: `${MARK.name}=${MARK.value}`});
    for (const {pane_id: id, terminal_id: terminal, label} of panes) {
      const found = await this.call('pane.process_info', {pane_id: id}).catch(unlessGone);
      const [, run = '', session = ''] = LABEL.exec(label ?? '') ?? [];
      const isOurs = processes.some(({pid, marked}) => marked && pid === found?.process_info.shell_pid);
      if (isOurs) this.#owners.set(terminal, {run, session});
      else this.#restored.set(terminal, performance.now());
    }
  }

  #handle(session: string, terminal: string): PaneHandle {
    return {host: 'herdr', server: this.socket, session, pane: terminal};
  }
}
