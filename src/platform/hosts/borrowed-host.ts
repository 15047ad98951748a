import {HostError, type TerminalHost} from './terminal-host.ts';

/** A pane as it is when it is registered. */
export interface FoundPane {
  /** The socket of its server. */
  server: string;
  /** With `pane`, this names it for as long as it lives, and never another. */
  session: string;
  pane: string;
  folder: string | undefined;
  /** The words of each command in its foreground. */
  commands: string[][];
}

/** What no host does to a pane that someone else has opened. */
export const HANDS_OFF = {
  launch: () => Promise.reject(new HostError('Caco launches nothing in a borrowed pane')),
  leave: () => Promise.resolve(),
} satisfies {launch: TerminalHost['launch']; leave: TerminalHost['shutDown']};
