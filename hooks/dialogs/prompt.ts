import {createStore} from 'zustand/vanilla';
import {nameOf, type Typed} from '../input/input.ts';
import {edit, fieldWith, valueOf, type TextField} from '../input/text-field.ts';
import {inBackground} from '../stores/notice.ts';
import {closeDialog, uiStore} from '../stores/ui.ts';

export const promptStore = createStore<{title: string; placeholder: string; field: TextField}>(() => ({
  title: '',
  placeholder: '',
  field: fieldWith(),
}));

/** Asks for one line of text. */
export function openPrompt(title: string, placeholder: string, submit: (text: string) => Promise<void>): void {
  function press(input: Typed): void {
    const {field} = promptStore.getState();
    const text = valueOf(field).trim();
    if (['esc', 'ctrl+c'].includes(nameOf(input))) return closeDialog();
    if (nameOf(input) !== 'enter') return promptStore.setState({field: edit(field, input)});
    closeDialog();
    if (text) inBackground(submit(text));
  }
  promptStore.setState({title, placeholder, field: fieldWith()});
  uiStore.setState({dialog: {kind: 'prompt', press}});
}
