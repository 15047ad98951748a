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

/** Text of several lines, which is handed back however the dialog closes. */
interface Letter {
  /** What Enter does with it, if it does not send it. */
  verb?: string;
  /** The line that it is about, which the dialog may cover. */
  quote?: string | undefined;
  draft: string;
  /** The height of its box, in place of the usual one. */
  rows?: number;
  /** It is a file's text: white space is kept, and it may be empty. */
  isVerbatim?: boolean;
  onClose: (text: string) => void;
}

/** Asks for one line of text, or for a letter. */
export function openPrompt(
  title: string,
  placeholder: string,
  submit: (text: string) => Promise<void>,
  letter?: Letter,
): void {
  function press(input: Typed): void {
    const {field} = promptStore.getState();
    const step = {up: -1, down: 1}[nameOf(input)];
    if (step) return promptStore.setState({field: changeLine(field, step)});
    if (!['enter', 'esc', 'ctrl+c'].includes(nameOf(input))) {
      return promptStore.setState({field: edit(field, input, {multiline: letter !== undefined})});
    }
    const text = letter?.isVerbatim ? valueOf(field) : valueOf(field).trim();
    closeDialog();
    letter?.onClose(text);
    if ((text || letter?.isVerbatim) && nameOf(input) === 'enter') inBackground(submit(text));
  }
  promptStore.setState({title, placeholder, field: fieldWith(letter?.draft), letter});
  uiStore.setState({dialog: {kind: letter ? 'letter' : 'prompt', press}});
}
