export type Verdict = 'idle' | 'working' | 'asking' | 'rate_limited' | 'auth_failed' | 'unknown';

/** A rule that matched, and the text that it matched, as one short line. */
export interface Finding {
  rule: string;
  text: string;
}

export interface DialogOption {
  label: string;
  /**
   * `allow` grants this one request and nothing more, and `deny` refuses it. `text` leads to a field for an answer of
   * one's own. `dismiss` closes an offer or a notice, and grants and changes nothing.
   */
  meaning?: 'allow' | 'deny' | 'text' | 'dismiss';
  /** What is typed to choose it, at a prompt that has no selection to move. */
  typed?: string;
  /** The key that opens the field of a `text` option. Without one, selecting it does. */
  opensWith?: 'Tab' | 'Enter';
}

export interface Dialog {
  kind: 'permission' | 'question' | 'trust' | 'login' | 'other';
  /** What it asks, in a few words, such as "whether to trust this folder". */
  summary: string;
  /** All that it says above its options, with no frame. */
  text: string;
  /** The lines that lead up to a plain program's question, which is often no more than "Continue?". */
  context?: string | undefined;
  /** None where Caco cannot tell how to answer it. */
  options: DialogOption[];
  takesText: boolean;
  /** The place in `options` of the one that Enter would choose. */
  selected?: number;
  /** It does not fit in the pane, so `text` is only part of what it says. */
  isClipped?: true;
  /** What its field for an answer of one's own holds, while that field takes the keys. */
  field?: string;
}

/** What one look at an agent's terminal shows. */
export interface Reading {
  screen: Verdict;
  evidence: Finding[];
  /** A turn is under way. With `rate_limited` or `auth_failed`, the CLI is still retrying. */
  isBusy: boolean;
  /** A placeholder or a suggestion is `empty`. Any text that the operator could lose is a `draft`. */
  input: 'empty' | 'draft' | 'absent';
  /** The plain text above the input box, or all of it where there is none. It changes while the agent works. */
  body: string;
  /** What says that work goes on in the background. */
  background?: string;
  dialog?: Dialog;
}

/** The option's place in `Dialog.options`, or text of one's own. */
export type Answer = {option: number} | {text: string};

/** `gone`: the dialog was no longer shown, and nothing was chosen. */
export type Answered = {outcome: 'answered'} | {outcome: 'gone'} | {outcome: 'failed'; reason: string};

/** One agent's terminal, for answering a dialog. */
export interface Keyboard {
  read(): Promise<Reading>;
  press(key: 'Up' | 'Down' | 'Enter' | 'Tab' | 'Escape'): Promise<void>;
  /** A bracketed paste, where the program has asked for those. */
  paste(text: string): Promise<void>;
}
