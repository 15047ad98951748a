import {basename} from 'node:path';
import {Failure} from './session.js';

const OK = {type: 'ok'};
const KEYS = {enter: '\r', esc: '\x1b', tab: '\t', backspace: '\x7f', 'ctrl+c': '\x03', 'C-c': '\x03'};
const ARROWS = {up: 'A', down: 'B'};

const tabId = ({id, tabs}) => `${id}:t${tabs}`;

/** The methods of the JSON socket. Those under `ui.` are the stand-in's own: they do what a person does in Herdr. */
export function methodsOf(session, {version, protocol}) {
  const place = (workspace) => ({
    workspace_id: workspace.id,
    focused: workspace === session.focused,
    agent_status: 'unknown',
  });
  const workspaceInfo = (workspace) => ({
    ...place(workspace),
    ...{number: session.workspaces.indexOf(workspace) + 1, label: workspace.label, worktree: workspace.worktree},
    ...{pane_count: workspace.panes.length, tab_count: 1, active_tab_id: tabId(workspace)},
  });
  const paneInfo = ({id, label, workspace, terminal: {id: terminalId, cwd, title, screen}}) => ({
    ...place(workspace),
    ...{pane_id: id, terminal_id: terminalId, tab_id: tabId(workspace), revision: 0, label, cwd, terminal_title: title},
    scroll: {offset_from_bottom: 0, max_offset_from_bottom: screen.buffer.active.baseY, viewport_rows: screen.rows},
  });

  function sendInput({pane_id: id, text, keys = []}) {
    const {terminal} = session.pane(id);
    const bytes = keys.map((key) => bytesOf(key, terminal));
    if (text) terminal.paste(text);
    terminal.type(bytes.join(''));
    return OK;
  }

  return {
    ping: () => ({type: 'pong', version, protocol, capabilities: null}),

    'workspace.create'({cwd, env, label = 'shell', focus}) {
      const workspace = session.addWorkspace({label, focus});
      const root = paneInfo(session.addPane(workspace, {cwd, env}));
      const tab = {...place(workspace), tab_id: tabId(workspace), number: 1, label: '1', pane_count: 1};
      return {type: 'workspace_created', workspace: workspaceInfo(workspace), tab, root_pane: root};
    },

    'workspace.list': () => ({type: 'workspace_list', workspaces: session.workspaces.map(workspaceInfo)}),
    'workspace.close': ({workspace_id: id}) => session.closeWorkspace(session.workspace(id)).then(() => OK),

    async 'layout.apply'({tab_id: id, focus, root}) {
      const workspace = id ? session.workspaces.find((each) => tabId(each) === id) : session.workspace();
      if (!workspace) throw new Failure('tab_not_found', `tab ${id} not found`);
      const replaced = [...workspace.panes];
      const {id: paneId} = session.addPane(workspace, root);
      workspace.tabs++;
      if (focus) session.focused = workspace;
      await Promise.all(replaced.map((pane) => session.closePane(pane)));
      const layout = {workspace_id: workspace.id, tab_id: tabId(workspace), zoomed: false, focused_pane_id: paneId};
      return {type: 'layout_apply', layout: {...layout, root: {type: 'pane', pane_id: paneId}}};
    },

    'pane.list': () => ({type: 'pane_list', panes: session.panes.map(paneInfo)}),
    'pane.get': ({pane_id: id}) => ({type: 'pane_info', pane: paneInfo(session.pane(id))}),
    'pane.close': ({pane_id: id}) => session.closePane(session.pane(id)).then(() => OK),
    'pane.send_input': sendInput,
    'pane.send_keys': sendInput,

    'pane.send_text'({pane_id: id, text}) {
      session.pane(id).terminal.type(text);
      return OK;
    },

    /** Trap 7: the revision never changes, and `strip_ansi` does nothing. */
    'pane.read'({pane_id: id, source, lines, format = 'text'}) {
      const {workspace, terminal} = session.pane(id);
      const read = {pane_id: id, workspace_id: workspace.id, tab_id: tabId(workspace), source, format};
      const text = terminal.read({source, lines, format});
      return {type: 'pane_read', read: {...read, text, revision: 0, truncated: false}};
    },

    /** Trap 7: there is no `tty`. */
    'pane.process_info'({pane_id: id}) {
      const pane = session.pane(id);
      const foreground = pane.terminal.processes().filter(({isForeground}) => isForeground);
      const processes = foreground.map(({pid, argv}) => ({pid, argv, name: basename(argv[0])}));
      const info = {pane_id: pane.id, shell_pid: pane.terminal.pty.pid, foreground_processes: processes};
      return {type: 'pane_process_info', process_info: info};
    },

    /** Trap 3: the next server resumes this conversation by itself. */
    'pane.report_agent'({pane_id: id, agent, agent_session_id: conversation}) {
      if (conversation) session.pane(id).resume = `${agent} --resume ${conversation}`;
      return OK;
    },

    'ui.rename'({workspace_id: id, label}) {
      const workspace = session.workspace(id);
      for (const named of [workspace, ...workspace.panes]) named.label = label;
      return OK;
    },

    /** Trap 3: an upgrade in place keeps each process, under a new terminal ID. */
    'ui.hand_off'() {
      for (const {terminal} of session.panes) terminal.id += 'f';
      return OK;
    },

    'ui.move'({pane_id: id, workspace_id: to}) {
      session.move(session.pane(id), session.workspace(to));
      return OK;
    },

    'ui.add_worktree'({workspace_id: id, label}) {
      const group = {repo_key: id, repo_name: 'repository', repo_root: '/', checkout_path: '/'};
      session.workspace(id).worktree = {...group, is_linked_worktree: false};
      session.addPane(session.addWorkspace({label, worktree: {...group, is_linked_worktree: true}}), {});
      return OK;
    },
  };
}

function bytesOf(key, {screen}) {
  if (ARROWS[key]) return `\x1b${screen.modes.applicationCursorKeysMode ? 'O' : '['}${ARROWS[key]}`;
  if (KEYS[key] || [...key].length === 1) return KEYS[key] ?? key;
  throw new Failure('invalid_key', `unsupported key ${key}`);
}
