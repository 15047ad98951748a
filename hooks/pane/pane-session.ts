import {isRefusal} from '../../daemon-client/errors.ts';
import type {Size} from '../screen/area.ts';
import {explain} from '../stores/notice.ts';
import type {AttachCommand, Attachment} from './attachment.ts';

const RETRY_MS = {starting: 100, otherwise: 1000};
/** How long what was typed may still be on its way, after the pane has left the screen. */
const DELIVERY_MS = 10_000;
const DETACH_KEY = '\x11';

/** The terminal of an agent, or of a suggestion's run. */
interface Target {
  locate: () => Promise<AttachCommand>;
  size: () => Size;
}

/** One run, from when its pane comes on the screen until all that was typed has reached it. */
export class PaneSession {
  /** Why there is no picture, if something is wrong. */
  problem: string | undefined;
  readonly #target: Target;
  readonly #onChange: () => void;
  #attachment: Attachment | undefined;
  #phase: 'shown' | 'delivering' | 'closed' = 'shown';
  #typedAhead = '';
  #typedAt = -Infinity;
  #timer: NodeJS.Timeout | undefined;

  constructor(target: Target, onChange: () => void) {
    this.#target = target;
    this.#onChange = onChange;
    void this.#attach();
  }

  /** The attachment, once it has taken over its terminal. */
  get ready(): Attachment | undefined {
    return this.#attachment?.isReady ? this.#attachment : undefined;
  }

  send(bytes: string): void {
    this.#typedAt = performance.now();
    if (this.ready) this.ready.send(bytes);
    else if (!this.problem) this.#typedAhead += bytes;
  }

  leave(): void {
    if (this.problem || performance.now() - this.#typedAt > DELIVERY_MS) return this.#close();
    this.#phase = 'delivering';
    setTimeout(() => this.#close(), DELIVERY_MS).unref();
    if (this.ready) this.#detach();
  }

  /** The host takes keys in order, so when it has detached, it has passed on everything before. */
  #detach(): void {
    this.ready?.send(DETACH_KEY);
  }

  #close(): void {
    this.#phase = 'closed';
    clearTimeout(this.#timer);
    this.#attachment?.close();
    this.#attachment = undefined;
  }

  async #attach(): Promise<void> {
    try {
      const command = await this.#target.locate();
      const {Attachment} = await import('./attachment.ts');
      if (this.#phase === 'closed') return;
      this.#attachment = new Attachment(command, this.#target.size(), {
        ready: () => this.#begin(),
        changed: this.#onChange,
        exited: () => this.#retry('Its terminal has closed.'),
      });
    } catch (error) {
      this.#retry(isRefusal(error, 'agent_invalid_state') ? undefined : explain(error));
    }
  }

  #begin(): void {
    if (this.#typedAhead) this.ready?.send(this.#typedAhead);
    this.#typedAhead = '';
    this.problem = undefined;
    if (this.#phase === 'delivering') this.#detach();
  }

  #retry(problem: string | undefined): void {
    if (this.#phase === 'closed' || (this.#phase === 'delivering' && problem)) return this.#close();
    this.#attachment?.close();
    this.#attachment = undefined;
    this.problem = problem;
    this.#timer = setTimeout(() => void this.#attach(), problem ? RETRY_MS.otherwise : RETRY_MS.starting);
    this.#onChange();
  }
}
