import type {Input, Shell} from '../shell/shell.ts';

/** One start of a program. Its words are expanded, and hold marks where they are unknown. */
export interface Call {
  /** In lower case, with no folder. */
  name: string;
  args: readonly string[];
  stdin: Input;
  shell: Shell;
  /** Ends the judgement, unless the operator has allowed this command. The cause follows the command in a sentence. */
  refuse: (cause: string) => void;
  /** The same, for what cannot be judged. */
  doubt: (cause: string, hint: string) => void;
  /** Judges a program that this one starts, by default on the same input, and gives what that would print. */
  run: (words: readonly string[], ...stdin: [Input?]) => string;
}

/** Judges a call, and gives what it would print if that is known. */
export type Rule = (call: Call) => string | void;

/** Each key is one or more names of programs, with spaces between them. */
export type Rules = Record<string, Rule>;
