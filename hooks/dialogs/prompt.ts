import {createStore} from 'zustand/vanilla';
import {nameOf, type Typed} from '../input/input.ts';
import {changeLine, edit, fieldWith, valueOf, type TextField} from '../input/text-field.ts';
import {inBackground} from '../stores/notice.ts';
import {closeDialog, uiStore} from '../stores/ui.ts';

interface Prompt {
  title: string;
  placeholder: string;
  field: TextField;
  letter: Letter | undefined;
}

export const promptStore = createStore<Prompt>(() => ({
  title: '',
  placeholder: '',
  field: fieldWith(),
  letter: undefined,
}));

/** Text that is handed back however the dialog closes. */
interface Draft {
  draft: string;
  onClose: (text: string) => void;
}

/** A draft of several lines. */
interface Letter extends Draft {
  /** What Enter does with it, if it does not send it. */
  verb?: string;
  /** The line that it is about, which the dialog may cover. */
  quote?: string | undefined;
  /** The height of its box, in place of the usual one. */
  rows?: number;
  /** It is a file's text: white space is kept, and it may be empty. */
  isVerbatim?: boolean;
}

/** Asks for one line of text, or for a letter. */
export function openPrompt(
  title: string,
  placeholder: string,
  submit: (text: string) => Promise<void>,
  letter?: Letter,
): void {
  open({title, placeholder, letter}, submit, letter);
}

/** Asks for one line, which Esc does not lose. */
export function openLineWithDraft(
  title: string,
  placeholder: string,
  submit: (text: string) => Promise<void>,
  kept: Draft,
): void {
  open({title, placeholder, letter: undefined}, submit, kept);
}

function open(prompt: Omit<Prompt, 'field'>, submit: (text: string) => Promise<void>, kept: Draft | undefined): void {
  const {letter} = prompt;
  function press(input: Typed): void {
    const {field} = promptStore.getState();
    const step = {up: -1, down: 1}[nameOf(input)];
    if (step) return promptStore.setState({field: changeLine(field, step)});
    if (!['enter', 'esc', 'ctrl+c'].includes(nameOf(input))) {
      return promptStore.setState({field: edit(field, input, {multiline: letter !== undefined})});
    }
    const text = letter?.isVerbatim ? valueOf(field) : valueOf(field).trim();
    closeDialog();
    kept?.onClose(text);
    if ((text || letter?.isVerbatim) && nameOf(input) === 'enter') inBackground(submit(text));
  }
  promptStore.setState({...prompt, field: fieldWith(kept?.draft)});
  uiStore.setState({dialog: {kind: letter ? 'letter' : 'prompt', press}});
}
