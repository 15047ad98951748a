import {answerLinePrompt} from './answer-line-prompt.ts';
import {oneLine, squeeze, withoutSequences} from './capture.ts';
import {sameDialog} from './dialog-key.ts';
import type {Answer, Answered, Dialog, Keyboard, Reading} from './reading.ts';
import {USUAL_PACE, watch, type Pace, type Watch} from './watch.ts';

/** Moves that may be lost or undone before Caco gives up. */
const SPARE_MOVES = 4;

interface Attempt extends Watch {
  keyboard: Keyboard;
  expected: Dialog;
  pace: Pace;
}

const failed = (reason: string): Answered => ({outcome: 'failed', reason});

/**
 * Answers a dialog with the keys that a person would use. Enter is pressed only on a screen that has just been read,
 * and never again if it seems lost: the same dialog may be a second request.
 */
export async function answerDialog(
  keyboard: Keyboard,
  expected: Dialog,
  answer: Answer,
  pace = USUAL_PACE,
): Promise<Answered> {
  const attempt = {keyboard, expected, pace, ...watch(keyboard, pace)};
  // One reading may catch the CLI in the middle of drawing.
  const shown = (await attempt.until((reading) => shows(expected, reading), pace.settleMs))?.dialog;
  if (!shown) return {outcome: 'gone'};
  if (shown.field) return failed('an answer is already being typed in its terminal');
  if ('option' in answer) return giveOption(attempt, shown, answer.option);
  // A line break or a control character would act as a key.
  return giveText(attempt, shown, oneLine(withoutSequences(oneLine(answer.text))));
}

async function giveOption(attempt: Attempt, shown: Dialog, place: number): Promise<Answered> {
  const option = shown.options[place];
  if (!option) return failed('the dialog has no such option');
  if (option.typed !== undefined) return answerLinePrompt(attempt.keyboard, shown, option.typed, attempt.pace);
  if (option.meaning === 'text') return failed(`"${option.label}" needs the text of an answer`);
  return (await select(attempt, place)) ?? submit(attempt, (reading) => shows(shown, reading));
}

async function giveText(attempt: Attempt, shown: Dialog, text: string): Promise<Answered> {
  if (!shown.takesText) return failed('the dialog takes no text');
  if (text === '') return failed('the answer is empty');
  if (shown.options.some(({typed}) => typed)) return answerLinePrompt(attempt.keyboard, shown, text, attempt.pace);

  const stopped = await openField(attempt, shown);
  if (stopped) return stopped;
  await attempt.keyboard.paste(text);

  const held = (reading: Reading) => squeeze(fieldOf(shown, reading) ?? '');
  // A field of one line shows only the end of a long answer.
  const holdsText = (reading: Reading) => held(reading) !== '' && squeeze(text).endsWith(held(reading));
  if (!(await attempt.until(holdsText)) || !(await attempt.holds(holdsText))) {
    return failed('the answer did not appear in the dialog, so it was not sent');
  }
  return submit(attempt, holdsText);
}

/** Gives nothing once the option is selected and has stayed so. */
async function select({keyboard, expected, pace, until, holds}: Attempt, place: number): Promise<Answered | undefined> {
  const isOn = (at: number) => (reading: Reading) =>
    shows(expected, reading) && reading.dialog?.selected === at && !reading.dialog.field;

  for (let moves = 0; moves <= expected.options.length + SPARE_MOVES; moves += 1) {
    const dialog = (await until((reading) => shows(expected, reading), pace.settleMs))?.dialog;
    if (!dialog) return {outcome: 'gone'};
    if (dialog.selected === undefined) break;
    if (dialog.selected === place) {
      if (await holds(isOn(place))) return undefined;
      continue;
    }
    const stays = isOn(dialog.selected);
    await keyboard.press(dialog.selected < place ? 'Down' : 'Up');
    await until((reading) => !stays(reading), 2 * pace.settleMs);
  }
  return failed('the option could not be selected');
}

/** Gives nothing once an empty field takes the keys. */
async function openField(attempt: Attempt, shown: Dialog): Promise<Answered | undefined> {
  const place = shown.options.findIndex(({meaning}) => meaning === 'text');
  const stopped = place < 0 ? undefined : await select(attempt, place);
  if (stopped) return stopped;

  const key = shown.options[place]?.opensWith;
  if (key && shown.field === undefined) await attempt.keyboard.press(key);
  const isEmpty = (reading: Reading) => fieldOf(shown, reading) === '';
  return (await attempt.until(isEmpty)) ? undefined : failed('the dialog did not offer an empty field for the answer');
}

async function submit({keyboard, until}: Attempt, isWaiting: (reading: Reading) => boolean): Promise<Answered> {
  await keyboard.press('Enter');
  const hasClosed = await until((reading) => !isWaiting(reading));
  return hasClosed ? {outcome: 'answered'} : failed('the dialog is still shown after Enter');
}

function shows(expected: Dialog, {dialog}: Reading): boolean {
  return dialog !== undefined && sameDialog(expected, dialog);
}

/** pi's field is a dialog of its own, with the same question and no options. */
function fieldOf(expected: Dialog, reading: Reading): string | undefined {
  return shows(expected, reading) || shows({...expected, options: []}, reading) ? reading.dialog?.field : undefined;
}
