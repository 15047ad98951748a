import {hash} from 'node:crypto';
import {plainCommand} from '../../platform/guard/plain-command.ts';
import type {Request} from '../../platform/runtimes/runtime.ts';
import {dialogKey} from '../../platform/screens/dialog-key.ts';
import type {Answer, Dialog} from '../../platform/screens/reading.ts';
import {startAlike, type Prompt} from '../activity/prompt.ts';
import type {Question} from './choices.ts';

export const PERMISSION_OPTIONS = {allow: 0, deny: 1, always: 2};

/** Tells a prompt from every other of the agent's, and stays the same while it is asked. */
export function promptKey({asked, dialog}: Prompt): string {
  return dialog && !asked?.request ? hash('sha256', dialogKey(dialog)) : (asked?.id ?? '');
}

/** The command that "always allow" would stand for. */
export function commandOf(request: Request | undefined): string | undefined {
  return request?.kind === 'permission' && request.isCommand ? plainCommand(request.subject) : undefined;
}

/** A prompt as the inbox shows it: in a hook's exact words where there are any, and else in those of the screen. */
export function questionOf(prompt: Prompt, isCommandAgent: boolean): Omit<Question, 'source'> {
  const {asked, dialog} = prompt;
  const key = promptKey(prompt);
  const request = asked?.request;
  if (request?.kind === 'question') {
    return {key, kind: 'question', question: request.subject, options: request.options, takesText: true};
  }
  if (request) {
    const always = commandOf(request) === undefined ? [] : ['Always allow this command in this project'];
    const question = request.isCommand ? request.subject : `${request.tool}: ${request.subject}`;
    return {key, kind: 'permission', question, options: ['Allow', 'Deny', ...always], detail: detailOf(prompt)};
  }
  if (!dialog) return {key, kind: 'question', question: asked?.summary ?? '', options: [], takesText: isCommandAgent};

  const options = listed(dialog).map(({label}) => label);
  const {kind, text, summary, takesText, context} = dialog;
  return {key, kind, question: text || summary, options, takesText, detail: context};
}

/** What the terminal adds to a hook's words, such as the lines that an edit would change. */
function detailOf({asked, dialog}: Prompt): string | undefined {
  return asked?.request?.kind === 'permission' && !asked.request.isCommand ? dialog?.text : undefined;
}

/** An answer to `questionOf`, in the dialog's own terms. It gives nothing if the dialog has no such option. */
export function inDialog(request: Request | undefined, dialog: Dialog, answer: Answer): Answer | undefined {
  if ('text' in answer) return answer;
  const chosen = optionFor(request, dialog, answer.option);
  return chosen && {option: dialog.options.indexOf(chosen)};
}

function optionFor(request: Request | undefined, dialog: Dialog, index: number) {
  if (request?.kind === 'permission') {
    const wanted = index === PERMISSION_OPTIONS.deny ? 'deny' : 'allow';
    return dialog.options.find(({meaning}) => meaning === wanted);
  }
  const option = listed(dialog)[index];
  return !request || startAlike(option?.label ?? '', request.options[index] ?? '') ? option : undefined;
}

/** The inbox has its own field for an answer in words. */
function listed({options}: Dialog) {
  return options.filter(({meaning}) => meaning !== 'text');
}
