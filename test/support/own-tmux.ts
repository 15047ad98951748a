import {execFileSync} from 'node:child_process';
import {isAlive} from './processes.ts';
import {until} from './until.ts';

/** The operator's own tmux server: the default one of the fleet's TMUX_TMPDIR. */
export function ownTmux(fleet) {
  const tmux = (...words) =>
    execFileSync('tmux', ['-u', ...words], {env: fleet.environment, encoding: 'utf8', stdio: 'pipe'}).trim();
  const stop = async () => {
    const pid = Number(tmux('display-message', '-p', '#{pid}'));
    tmux('kill-server');
    await until('tmux to end', () => !isAlive(pid));
  };
  fleet.lastCleanUps.push(stop);
  const start = () => tmux('-f', '/dev/null', 'new-session', '-d', '-s', 'work', '-x', '150', '-y', '50', '-c', '/');
  start();
  return {
    tmux,
    open: (cwd, command) => tmux('new-window', '-d', '-P', '-F', '#{pane_id}', '-c', cwd, command),
    close: (pane) => tmux('kill-pane', '-t', pane),
    restart: () => stop().then(start),
    inside: (pane) => ({TMUX: `${tmux('display-message', '-p', '#{socket_path}')},1,0`, TMUX_PANE: pane}),
    layout: () =>
      tmux('list-panes', '-a', '-F', '#{pane_id} #{pane_pid} #{window_active} #{pane_width}x#{pane_height}') +
      tmux('list-buffers'),
  };
}
