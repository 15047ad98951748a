import {relayReport} from '../../../daemon-client/relay.ts';
import type {Context} from './api.ts';

export interface Payload {
  event: string;
  activity?: 'working' | 'idle' | 'asking';
  [field: string]: unknown;
}

export const workingOrIdle = (context: Context) => (context.isIdle() ? 'idle' : 'working');

/** Sends reports to the daemon in order, and keeps a request standing for as long as its dialog is open. */
export class Reporter {
  #sent: Promise<unknown> = Promise.resolve();
  #asked: Promise<unknown> = Promise.resolve();
  #isAsking = false;
  #openMenus = 0;
  readonly #identity: NodeJS.ProcessEnv;

  constructor(identity: NodeJS.ProcessEnv) {
    this.#identity = identity;
  }

  /** pi does not wait for this. */
  tell(context: Context, payload: Payload): void {
    if (this.#openMenus > 0 && payload.event === 'ui_prompt_start') return;
    // Neither the dialog's own events nor a tool that ends beside it may take the request's place.
    if (!(this.#isAsking && payload.activity)) void this.#send(context, payload);
  }

  /** Reports a request once those before it are answered. `answer` learns whether the daemon allows it. */
  ask<Answer>(context: Context, request: Payload, answer: (isAllowed: boolean) => Promise<Answer>): Promise<Answer> {
    const answered = this.#asked.then(async () => {
      this.#isAsking = true;
      try {
        return await answer(await this.#send(context, request));
      } finally {
        this.#isAsking = false;
        this.tell(context, {event: 'answered', activity: workingOrIdle(context)});
      }
    });
    this.#asked = Promise.allSettled([answered]);
    return answered;
  }

  /** For a menu that the operator has opened, which is no question of the agent's. */
  async unreported(showMenu: () => Promise<void>): Promise<void> {
    this.#openMenus += 1;
    await showMenu().finally(() => (this.#openMenus -= 1));
  }

  async flush(): Promise<void> {
    await this.#sent;
  }

  #send({sessionManager: session}: Context, payload: Payload): Promise<boolean> {
    const whole = {...payload, session_id: session.getSessionId(), session_file: session.getSessionFile()};
    const sent = this.#sent.then(() => relayReport(whole, this.#identity));
    this.#sent = sent;
    return sent;
  }
}
