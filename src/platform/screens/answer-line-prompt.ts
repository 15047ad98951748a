import {squeeze} from './capture.ts';
import {sameDialog} from './dialog-key.ts';
import type {Answered, Dialog, Keyboard, Reading} from './reading.ts';
import {watch, type Pace} from './watch.ts';

/** Types at a plain program's prompt, and ends the line only once the terminal has echoed the answer there. */
export async function answerLinePrompt(
  keyboard: Keyboard,
  prompt: Dialog,
  text: string,
  pace: Pace,
): Promise<Answered> {
  const {until, holds} = watch(keyboard, pace);
  const isAsking = ({dialog}: Reading) => dialog !== undefined && sameDialog(prompt, dialog);
  const isEchoed = ({body}: Reading) => squeeze(body).endsWith(squeeze(prompt.text + text));

  const before = await keyboard.read();
  if (!isAsking(before)) return {outcome: 'gone'};
  await keyboard.paste(text);
  if (!(await until(({body}) => body !== before.body))) {
    return {outcome: 'failed', reason: 'the answer did not appear at the prompt, so it was not sent'};
  }
  // A program that reads a single key moves on by itself, and Enter would answer its next prompt.
  if (await holds(isEchoed)) await keyboard.press('Enter');
  return {outcome: 'answered'};
}
