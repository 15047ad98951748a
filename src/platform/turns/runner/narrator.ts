import {briefWithoutKeys, kindOfFailure} from '../../runtimes/trouble.ts';
import type {Answer} from '../../screens/reading.ts';
import {callText} from '../../transcripts/call-text.ts';
import type {TurnDialog, TurnEvent} from '../events.ts';
import type {TurnFailure} from '../turn-files.ts';

const LONGEST = {text: 64 * 1024, call: 2000, output: 16 * 1024, detail: 300};
const PROGRESS_MS = 250;
/** They are marked, and not dropped, so that nothing is approved unseen. */
const HIDDEN = /[^\P{Cc}\n\t]|[\p{Bidi_Control}\u2028\u2029]/gu;

type Kind = TurnFailure['kind'];

interface Needs {
  print: (line: string) => void;
  onTrouble?: (trouble: TurnFailure | undefined) => void;
  /** The daemon reads the tool's own records, and shows any other line as it is. */
  isPlain?: boolean | undefined;
}

/** Tells the daemon what happens in a turn, in the same words for every tool. */
export class Narrator {
  /** The first, since later ones follow from it. */
  failure: TurnFailure | undefined;
  readonly #needs: Needs;
  readonly #waiting = new Map<string, (answer: Answer) => void>();
  #trouble: TurnFailure | undefined;
  #progressAt = -Infinity;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** An empty line moves the time of the output file, which is how the daemon sees progress. */
  showProgress(): void {
    if (performance.now() - this.#progressAt < PROGRESS_MS) return;
    this.#progressAt = performance.now();
    this.#needs.print('');
  }

  say(kind: 'reply' | 'thinking' | 'notice' | 'error', said: string): void {
    const text = said.trim().slice(-LONGEST.text);
    if (!text) return;
    if (kind === 'reply') this.modelAnswered();
    if (this.#needs.isPlain) this.#needs.print(text);
    else this.#tell({caco: 'entry', entry: {kind, text}});
  }

  callStarted(id: string, tool: string, input: unknown): void {
    this.modelAnswered();
    const text = callText(tool, input).slice(0, LONGEST.call);
    this.#tell({caco: 'entry', id, entry: {kind: 'tool', text, status: 'running'}});
  }

  callEnded(id: string, output: string, hasFailed: boolean): void {
    this.#tell({caco: 'result', id, output: output.slice(-LONGEST.output), status: hasFailed ? 'failed' : 'done'});
  }

  async permits(id: string, text: string): Promise<boolean> {
    const options: TurnDialog['options'] = [
      {label: 'Allow', meaning: 'allow'},
      {label: 'Deny', meaning: 'deny'},
    ];
    const answer = await this.#ask(id, {
      kind: 'permission',
      summary: 'for permission',
      text,
      options,
      takesText: false,
    });
    return 'option' in answer && answer.option === 0;
  }

  async question(id: string, text: string, labels: readonly string[]): Promise<string> {
    const options = labels.map((label) => ({label}));
    const answer = await this.#ask(id, {kind: 'question', summary: 'a question', text, options, takesText: true});
    return 'text' in answer ? answer.text : (labels[answer.option] ?? '');
  }

  hear(id: string, answer: Answer): void {
    const resolve = this.#waiting.get(id);
    this.withdraw(id);
    resolve?.(answer);
  }

  withdraw(id: string): void {
    if (this.#waiting.delete(id)) this.#tell({caco: 'settled', id});
  }

  /** A request to the model failed, and the tool tries again. Gives whether a refused key has now been refused twice. */
  retrying(message: string, kind: Kind | undefined = kindOfFailure(message)): boolean {
    const isHopeless = kind === 'auth_failed' && this.#trouble?.kind === kind;
    this.#trouble = kind && {kind, detail: detailOf(message)};
    this.#needs.onTrouble?.(this.failure ?? this.#trouble);
    this.say('notice', `Trying again after: ${detailOf(message)}`);
    return isHopeless;
  }

  modelAnswered(): void {
    if (!this.#trouble) return;
    this.#trouble = undefined;
    this.#needs.onTrouble?.(this.failure);
  }

  kindOf(message: string): Kind {
    return kindOfFailure(message) ?? this.#trouble?.kind ?? 'error';
  }

  fail(message: string, kind = this.kindOf(message), {isShown = false} = {}): TurnFailure {
    if (this.failure) return this.failure;
    this.failure = {kind, detail: detailOf(message)};
    this.#needs.onTrouble?.(this.failure);
    for (const id of this.#waiting.keys()) this.withdraw(id);
    if (!isShown) this.say('error', this.failure.detail);
    return this.failure;
  }

  #ask(id: string, dialog: TurnDialog): Promise<Answer> {
    const isCut = dialog.text.length > 2 * LONGEST.text;
    const text =
      dialog.text.slice(0, 2 * LONGEST.text).replace(HIDDEN, '\ufffd') +
      (isCut ? '\n… [cut: the rest is not shown]' : '');
    this.#tell({caco: 'ask', id, dialog: {...dialog, text}});
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  #tell(event: TurnEvent): void {
    this.#needs.print(JSON.stringify(event));
  }
}

function detailOf(message: string): string {
  return briefWithoutKeys(message, LONGEST.detail);
}
