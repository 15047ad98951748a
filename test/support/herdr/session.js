import {EventEmitter} from 'node:events';
import {existsSync, readFileSync, renameSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {Terminal} from './terminal.js';

export class Failure extends Error {
  constructor(code, message = code) {
    super(message);
    this.code = code;
  }
}

const base32 = (number) => number.toString(32).toUpperCase();

/** The workspaces of one server, each with one tab. */
export class Session extends EventEmitter {
  workspaces = [];
  focused = undefined;
  isStopping = false;
  #lastNumber = 0;

  constructor(folder, socket) {
    super();
    this.file = join(folder, 'session.json');
    this.socket = socket;
  }

  get panes() {
    return this.workspaces.flatMap(({panes}) => panes);
  }

  /** Traps 3 and 4: IDs and labels come back with new shells, and the counter goes on from the highest of them. */
  restore() {
    for (const {panes, ...saved} of existsSync(this.file) ? JSON.parse(readFileSync(this.file, 'utf8')) : []) {
      const workspace = this.addWorkspace(saved);
      for (const {id, label, cwd, resume} of panes) {
        const pane = this.addPane(workspace, {id, label, cwd});
        if (resume) pane.terminal.type(`${resume}\r`);
      }
    }
  }

  save() {
    if (this.isStopping) return;
    const saved = this.workspaces.map(({panes, ...workspace}) => ({
      ...workspace,
      panes: panes.map(({id, label, resume, terminal: {cwd}}) => ({id, label, resume, cwd})),
    }));
    writeFileSync(`${this.file}.draft`, JSON.stringify(saved));
    renameSync(`${this.file}.draft`, this.file);
  }

  addWorkspace({number = this.#lastNumber + 1, focus, ...rest}) {
    this.#lastNumber = Math.max(this.#lastNumber, number);
    const workspace = {tabs: 1, lastPane: 0, ...rest, number, id: `w${base32(number)}`, panes: []};
    this.workspaces.push(workspace);
    // Trap 5: the first one takes the focus, asked or not.
    if (focus || !this.focused) this.focused = workspace;
    return workspace;
  }

  addPane(workspace, {id = this.#nextPaneId(workspace), command = ['/bin/sh'], cwd = process.env.HOME, env, label}) {
    const own = {HERDR_ENV: '1', HERDR_SOCKET_PATH: this.socket, HERDR_WORKSPACE_ID: workspace.id, HERDR_PANE_ID: id};
    const pane = {id, label, workspace, terminal: new Terminal(command, cwd, {...process.env, ...env, ...own})};
    workspace.panes.push(pane);
    // Trap 2: the pane goes with its process, and nothing tells the exit code or that the workspace has gone too.
    pane.terminal.once('exited', () => {
      if (!this.panes.includes(pane)) return;
      this.#take(pane);
      this.emit('pane.exited', {pane_id: pane.id, workspace_id: pane.workspace.id});
      this.save();
    });
    return pane;
  }

  /** Trap 9: a pane that is moved gets another ID. */
  move(pane, workspace) {
    this.#take(pane);
    workspace.panes.push(Object.assign(pane, {workspace, id: this.#nextPaneId(workspace)}));
  }

  async closePane(pane) {
    if (pane.workspace.panes.length === 1) return this.closeWorkspace(pane.workspace);
    this.#take(pane);
    await pane.terminal.end();
  }

  /** Trap 6: the parent of a worktree group takes the group with it. */
  async closeWorkspace(workspace) {
    const {repo_key: group, is_linked_worktree: isChild} = workspace.worktree ?? {};
    const closing = this.workspaces.filter(
      (other) => other === workspace || (group && !isChild && other.worktree?.repo_key === group),
    );
    const panes = closing.flatMap((each) => each.panes);
    for (const pane of panes) this.#take(pane);
    this.emit('workspace.closed', {workspace_id: workspace.id});
    await Promise.all(panes.map(({terminal}) => terminal.end()));
  }

  /** Traps 4 and 9: a bare number is a place in the list, and no ID means whatever has the focus. */
  workspace(id) {
    const found = /^\d+$/.test(id)
      ? this.workspaces[id - 1]
      : this.workspaces.find((workspace) => workspace.id === (id ?? this.focused.id));
    if (found) return found;
    throw new Failure('workspace_not_found', `workspace ${id} not found`);
  }

  pane(id) {
    const found = id ? this.panes.find((pane) => pane.id === id) : this.focused?.panes[0];
    if (found) return found;
    throw new Failure('pane_not_found', `pane ${id} not found`);
  }

  #nextPaneId(workspace) {
    return `${workspace.id}:p${base32(++workspace.lastPane)}`;
  }

  #take(pane) {
    const {workspace} = pane;
    workspace.panes = workspace.panes.filter((other) => other !== pane);
    if (workspace.panes.length > 0) return;
    this.workspaces = this.workspaces.filter((other) => other !== workspace);
    if (this.focused === workspace) this.focused = this.workspaces[0];
  }
}
