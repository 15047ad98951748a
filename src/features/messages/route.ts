import type {Sight} from '../activity/watcher.ts';
import type {AgentRow, RunRow} from '../agents/rows.ts';
import type {MessageRow, Receipt} from './mailbox.ts';

export interface Delivery {
  message: MessageRow;
  agent: AgentRow;
  run: RunRow;
}

/** Why a message must wait, or why it can never go. */
export type Obstacle = {wait: string} | {refuse: string};

/** `untouched` means that the agent has certainly got none of it, and `begun` that it is typed and not yet submitted. */
export type Progress = 'untouched' | 'begun' | 'handed_over';

/**
 * A way into an agent. It keeps its own record of each step, outside the daemon and made by the step itself, so that a
 * daemon that is killed at any moment can tell how far a message got.
 */
export interface Route {
  /** Whether it has a way in that types nothing, and so need not wait for the end of a turn. */
  goesMidTurn?(delivery: Delivery): boolean;
  obstacle(delivery: Delivery, sight: Sight): Promise<Obstacle | undefined>;
  /** Done before the message is recorded as sent. The agent sees nothing of it. */
  prepare(delivery: Delivery): Promise<void>;
  progress(delivery: Delivery): Promise<Progress>;
  begin(delivery: Delivery, sight: Sight): Promise<void>;
  /** Takes a message that is begun a step further, if it is safe to. Resolves to whether it did. */
  finish(delivery: Delivery, sight: Sight): Promise<boolean>;
  /** For a message that is handed over to an agent whose hooks will not confirm it. */
  receipt(delivery: Delivery, sight: Sight): Receipt | undefined;
  clear(delivery: Delivery): Promise<void>;
}

/** A CLI takes text that starts with `/` or `!` for a command, and opens a picker for text that ends in `@word`. */
export function envelope({id, kind, sender, body}: MessageRow): string {
  return `[caco-${kind} ${id} from ${sender}] ${body} `;
}

export function idsInPrompt(prompt: string): string[] {
  return [...prompt.matchAll(/\[caco-[a-z]+ ([\da-f]{16}) from /g)].flatMap(([, id]) => id ?? []);
}
