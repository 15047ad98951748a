import {spawnSync} from 'node:child_process';

/** Each program that can fill the clipboard, and the sign that it applies here. */
const COPIERS: [applies: (environment: NodeJS.ProcessEnv) => unknown, ...argv: [string, ...string[]]][] = [
  [() => process.platform === 'darwin', 'pbcopy'],
  [({WAYLAND_DISPLAY}) => WAYLAND_DISPLAY, 'wl-copy'],
  [({DISPLAY}) => DISPLAY, 'xclip', '-selection', 'clipboard'],
  [({TMUX}) => TMUX, 'tmux', 'load-buffer', '-w', '-'],
];

/** OSC 52 reaches the operator's own machine over SSH. Some terminals ignore it, so a local program is asked too. */
export function copyToClipboard(text: string, write: (sequence: string) => void): void {
  write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  for (const [applies, program, ...args] of COPIERS) {
    if (applies(process.env))
      spawnSync(program, args, {input: text, stdio: ['pipe', 'ignore', 'ignore'], timeout: 1000});
  }
}
