import fc from 'fast-check';
import {answerDialog} from '../../../src/platform/screens/answer-dialog.ts';
import {readScreen} from '../../../src/platform/screens/read-screen.ts';
import type {Answer, Dialog, Keyboard} from '../../../src/platform/screens/reading.ts';
import {savedDialog} from './saved-screens.ts';

const QUICK = {patienceMs: 10, settleMs: 0, intervalMs: 0};

const permission = savedDialog('claude', 'permission');
const question = savedDialog('codex', 'question');
const another = {...permission, text: 'rm -rf build'};

/** What becomes of a key: it works, it is lost, or another dialog takes this one's place. */
type Fate = 'works' | 'lost' | 'replaced';

/** A dialog that behaves like Codex's, and notes each Enter. */
function play(first: Dialog, fates: readonly Fate[] = []) {
  let shown: Dialog | undefined = {...first};
  const keys: string[] = [];
  const entered: (Dialog | undefined)[] = [];

  async function take(key: string, effect: (dialog: Dialog) => Dialog | undefined): Promise<void> {
    const fate = fates[keys.length] ?? 'works';
    keys.push(key);
    if (key === 'Enter') entered.push(shown);
    if (shown && fate === 'works') shown = effect(shown);
    if (fate === 'replaced') shown = {...another, selected: shown?.selected};
  }

  const move = (by: number) => (dialog: Dialog) => ({...dialog, selected: (dialog.selected ?? 0) + by});
  const effects = {
    Up: move(-1),
    Down: move(1),
    Tab: (dialog: Dialog) => ({...dialog, field: ''}),
    Enter: () => undefined,
    Escape: () => undefined,
  };
  const keyboard: Keyboard = {
    read: async () => ({screen: 'asking', evidence: [], isBusy: false, input: 'absent', body: '', dialog: shown}),
    press: (key) => take(key, effects[key]),
    paste: (text) => take(text, (dialog) => ({...dialog, field: text})),
  };
  return {keys, entered, answer: (answer: Answer, expected = first) => answerDialog(keyboard, expected, answer, QUICK)};
}

test('it moves to the option, repeating a lost move, and presses Enter', async () => {
  const {answer, keys} = play({...permission, selected: 3}, ['lost']);

  expect(await answer({option: 1})).toEqual({outcome: 'answered'});
  expect(keys).toEqual(['Up', 'Up', 'Up', 'Enter']);
});

test('text goes through the field, as one line with no control characters', async () => {
  const {answer, keys} = play(question);

  expect(await answer({text: 'A flat\r\nfile\x1b[201~\x03'})).toEqual({outcome: 'answered'});
  expect(keys).toEqual(['Down', 'Down', 'Tab', 'A flat file', 'Enter']);
});

test('nothing is pressed on another dialog', async () => {
  const {answer, keys} = play(another);

  expect(await answer({option: 0}, permission)).toEqual({outcome: 'gone'});
  expect(keys).toEqual([]);
});

test('an Enter that seems lost is not repeated', async () => {
  const {answer, keys} = play(permission, ['lost']);

  expect(await answer({option: 0})).toEqual({outcome: 'failed', reason: 'the dialog is still shown after Enter'});
  expect(keys).toEqual(['Enter']);
});

test('it gives up on a selection that never moves', async () => {
  const {answer, entered} = play(permission, Array<Fate>(50).fill('lost'));

  expect(await answer({option: 3})).toEqual({outcome: 'failed', reason: 'the option could not be selected'});
  expect(entered).toEqual([]);
});

test.each([
  ['no such option', permission, {option: 9}],
  ['takes no text', permission, {text: 'yes'}],
  ['is empty', question, {text: ' \n'}],
  ['needs the text', question, {option: 2}],
  ['already being typed', {...question, field: 'half a'}, {text: 'mine'}],
  ['already being typed', {...question, field: 'half a'}, {option: 0}],
])('it refuses, pressing nothing, with "%s"', async (reason, dialog, given) => {
  const {answer, keys} = play(dialog);

  expect(await answer(given)).toEqual({outcome: 'failed', reason: expect.stringContaining(reason)});
  expect(keys).toEqual([]);
});

test('whatever becomes of its keys, Enter is pressed at most once, and only on the answer', async () => {
  const fates = fc.array(fc.constantFrom<Fate>('works', 'works', 'lost', 'replaced'), {maxLength: 8});
  const answers = fc.constantFrom<Answer>({option: 0}, {option: 1}, {text: 'mine'});
  const check = async (fated: Fate[], given: Answer) => {
    const {answer, entered} = play(question, fated);
    const {outcome} = await answer(given);

    const wanted = 'option' in given ? {selected: given.option} : {selected: 2, field: given.text};
    expect(outcome === 'answered' ? [[{...question, ...wanted}]] : [[], [{...question, ...wanted}]]).toContainEqual(
      entered,
    );
  };

  await fc.assert(fc.asyncProperty(fates, answers, check), {seed: 1, numRuns: 100});
});

test.each([
  ['echoes the answer', 'Continue? [y/N] y', 'answered', ['Enter']],
  ['has moved on', 'Continue? [y/N] y\nDelete it all? [Y/n]', 'answered', []],
  ['shows nothing', 'Continue? [y/N]', 'failed', []],
])('at a prompt that %s, Enter follows only an echo', async (_what, after, outcome, expectedKeys) => {
  let text = 'Continue? [y/N]';
  const keys: string[] = [];
  const keyboard: Keyboard = {
    read: async () => readScreen('command', {text}),
    press: async (key) => void keys.push(key),
    paste: async () => void (text = after),
  };

  expect(await answerDialog(keyboard, (await keyboard.read()).dialog!, {option: 0}, QUICK)).toMatchObject({outcome});
  expect(keys).toEqual(expectedKeys);
});
