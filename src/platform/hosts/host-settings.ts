import type {Command} from './terminal-host.ts';

/** What a host needs of Caco, where the server is not Caco's own. */
export interface HostSettings {
  /** The daemon's, in which the host's program is found. */
  environment: NodeJS.ProcessEnv;
  stagingFolder: string;
  /** The command that runs `caco`. */
  caco: readonly [string, ...string[]];
}

/** Caco's own viewer, which gives any pane the keys and manners of one on its private tmux server. */
export function viewerCommand({caco: [program, ...args]}: HostSettings, ...words: string[]): Command {
  return {program, args: [...args, 'pane-viewer', ...words]};
}
