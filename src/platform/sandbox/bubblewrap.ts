import {realpathSync} from 'node:fs';
import {execa} from 'execa';
import {lookUp} from '../files/look-up.ts';
import {findProgram} from '../process/find-program.ts';
import type {Environment} from '../runtimes/runtime.ts';

const TRIAL_MS = 10_000;

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/etc', '/opt', '/nix', '/sys'];
/** Often a link into /run, where nothing else is shown. */
const RESOLVER = '/etc/resolv.conf';

/** The network stays, since an agent has to reach its model. */
const APART = [
  ...['--unshare-user', '--unshare-pid', '--unshare-ipc', '--cap-drop', 'ALL', '--die-with-parent'],
  ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
];

/**
 * Ctrl+C and a stop reach bubblewrap too, and its end would kill the program with no time to save. So it ignores
 * those signals, and only what runs inside takes them.
 */
const DEAF = ['/usr/bin/env', '--ignore-signal=INT,QUIT,TERM'];
const HEARING = ['/usr/bin/env', '--default-signal=INT,QUIT,TERM'];

/** All that a sandboxed program finds, besides the system's own folders. A path that does not exist is passed over. */
export interface View {
  readable: readonly string[];
  writable: readonly string[];
  /** These are empty even if they lie in a system folder, but for what is named above. */
  hidden: readonly string[];
  /** By path: where each link leads. */
  links: Readonly<Record<string, string>>;
  /** Made empty, with the mode 0700. */
  privateFolders: readonly string[];
  /** Variables that do not get in. */
  unset: readonly string[];
}

const NOTHING: View = {readable: [], writable: [], hidden: [], links: {}, privateFolders: [], unset: []};

/** The start of a command line that runs the rest of it in this view. */
export function sandboxCommand(view: View, environment: Environment): string[] {
  const bwrap = findProgram('bwrap', environment);
  if (!bwrap) throw new Error('bubblewrap (bwrap) is not on PATH');
  const unset = view.unset.flatMap((name) => ['--unsetenv', name]);
  return [...DEAF, bwrap, ...APART, ...mounts(view), ...unset, '--', ...HEARING];
}

/** Tries it, since a kernel, a container or a security module may forbid what it needs. */
export async function whyNoSandbox(environment: Environment): Promise<string | undefined> {
  if (process.platform !== 'linux') return 'it needs Linux';
  if (!findProgram('bwrap', environment)) return 'bubblewrap (bwrap) is not on PATH';
  const [program = '', ...args] = sandboxCommand(NOTHING, environment);
  const options = {cwd: '/', reject: false, timeout: TRIAL_MS, killSignal: 'SIGKILL'} as const;
  const {failed, stderr, shortMessage} = await execa(program, [...args, '/bin/sh', '-c', ':'], options);
  return failed ? stderr.trim().split('\n')[0] || shortMessage : undefined;
}

/** Whether every sandbox shows this path. */
export function isInSystem(path: string): boolean {
  return SYSTEM.some((folder) => isBelow(folder, path));
}

/** A later mount covers an earlier one, so each comes after those of the folders that hold it. */
function mounts(view: View): string[] {
  const system = SYSTEM.filter((path) => lookUp(path));
  const hidden = existing(view.hidden).filter((path) => system.some((folder) => isBelow(folder, path)));
  const layers = [
    ...system.map((path) => ({path, isShown: true, args: ['--ro-bind', path, path]})),
    ...hidden.map((path) => ({path, isShown: false, args: ['--tmpfs', path]})),
    ...existing([RESOLVER, ...view.readable]).map((path) => ({path, isShown: true, args: ['--ro-bind', path, path]})),
    ...existing(view.writable).map((path) => ({path, isShown: true, args: ['--bind', path, path]})),
  ].sort((one, other) => one.path.length - other.path.length);

  // In a folder that is shown, the link is there already.
  const isMissing = (link: string) => !layers.findLast(({path}) => path === link || isBelow(path, link))?.isShown;
  const links = Object.entries(view.links).filter(([link]) => isMissing(link));
  return [
    ...layers.flatMap(({args}) => args),
    ...view.privateFolders.flatMap((path) => ['--perms', '0700', '--dir', path]),
    ...links.flatMap(([link, target]) => ['--symlink', target, link]),
    ...['--remount-ro', '/'],
  ];
}

function existing(paths: readonly string[]): string[] {
  return [...new Set(paths.filter((path) => lookUp(path)).map((path) => realpathSync(path)))];
}

function isBelow(folder: string, path: string): boolean {
  return path.startsWith(`${folder}/`);
}
