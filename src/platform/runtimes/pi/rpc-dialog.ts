import {pi as layout} from '../../screens/clis/pi.ts';
import type {Answer, Dialog} from '../../screens/reading.ts';
import type {RecordOf} from './rpc-records.ts';

export type UiRequest = RecordOf<'extension_ui_request'>;

export const DIALOG_METHODS = ['select', 'confirm', 'input', 'editor'];

/** How Caco's extension starts a permission prompt. */
const PERMISSION = /^Allow this .*\?\n/;

/** A request of an extension's, as the dialog that pi would have drawn for it. */
export function dialogOf({method, title, message, options}: UiRequest): Dialog {
  const text = [title, message].filter(Boolean).join('\n');
  if (PERMISSION.test(title) && options.join() === 'Yes,No') {
    const [allow, deny] = [{label: 'Yes', meaning: 'allow'} as const, {label: 'No', meaning: 'deny'} as const];
    return {kind: 'permission', summary: 'for permission', text, options: [allow, deny], takesText: false};
  }
  const labels = method === 'confirm' ? ['Yes', 'No'] : options;
  const freeText = layout.dialog.field.label;
  return {
    kind: 'question',
    summary: 'a question',
    text,
    options: labels.map((label) => (label === freeText ? {label, meaning: 'text'} : {label})),
    takesText: method === 'input' || method === 'editor' || labels.includes(freeText),
  };
}

/** pi hands a list's answer to the extension as it is, so words of one's own need no second dialog. */
export function responseTo({id, method, options}: UiRequest, answer: Answer): string {
  const given =
    'text' in answer
      ? {value: answer.text}
      : method === 'confirm'
        ? {confirmed: answer.option === 0}
        : {value: options[answer.option]};
  return JSON.stringify({type: 'extension_ui_response', id, ...given});
}
