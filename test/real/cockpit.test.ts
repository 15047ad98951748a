import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {fleetMaker} from '../support/fleet.ts';
import {processState} from '../support/processes.ts';
import {KEY, openCockpit, pasted} from '../support/screen.ts';
import {prepareHome} from './support/home.ts';
import {startScriptedModel} from './support/scripted-model.ts';

const newFleet = fleetMaker();

/** `choose` is the key that picks it in the form. `trust` is the answer to its question about a new folder. */
const CLIS = [
  {type: 'claude', choose: '', trust: /❯ (\d\. )?Yes/},
  {type: 'codex', choose: KEY.right, trust: /› (\d\. )?(Yes|Trust)/},
  {type: 'pi', choose: 'p'},
];

let model;
let home;
beforeAll(async () => {
  model = await startScriptedModel();
  home = prepareHome(model);
});
afterAll(async () => {
  await model.stop();
  home.remove();
});

/** A CLI may ignore or undo a key that comes as its dialog opens, so each key is repeated until it has had its effect. */
async function answerTrust(screen, trust) {
  await screen.shows('NEEDS YOU', 'whether to trust');
  screen.press(KEY.enter);
  await screen.shows('ctrl+q leaves', /trust/i);
  let [hits, misses] = [0, 0];
  await screen.until('the answer to stay selected', () => {
    [hits, misses] = screen.has(trust) ? [hits + 1, 0] : [0, misses + 1];
    if (misses % 50 === 25) screen.press(KEY.down);
    return hits > 50;
  });
  screen.press(KEY.enter, KEY.leave);
}

/** The CLIs take an Enter that comes with the text for part of a paste. */
async function say(screen, text) {
  screen.press(KEY.enter, pasted(text));
  await screen.shows(text);
  screen.press(KEY.enter, KEY.leave);
}

test.each(CLIS)(
  '$type is spawned, read, typed to, paused, stopped and resumed with cockpit keys',
  async ({type, choose, trust}) => {
    const fleet = newFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
    const screen = await openCockpit(fleet, {columns: 160, rows: 50});
    model.when('Write the log', {write: {file: 'log.txt', content: 'fog at dawn\n'}, answer: 'The log is written.'});
    model.when('What of the wind', {answer: 'The wind is westerly.'});
    model.when('[caco-resume]', {answer: 'Back on watch.'});
    await screen.shows(/✓ pi +found/);

    screen.press('n', 'Write the log', KEY.tab, choose, KEY.enter);
    if (trust) await answerTrust(screen, trust);
    await screen.shows('The log is written.', 'READY TO REVIEW', `${type} · worker`);
    screen.press('d');
    await screen.shows('1 file changed', 'log.txt', '+ fog at dawn');

    screen.press('[');
    await screen.shows('The log is written.');
    await say(screen, 'What of the wind?');
    await screen.shows('The wind is westerly.', 'READY TO REVIEW');
    const before = await fleet.agent('write');

    screen.press('U');
    await screen.shows('PAUSED');
    expect(processState(before.pid)).toBe('T');
    screen.press('U');
    await screen.shows('READY TO REVIEW');
    expect(processState(before.pid)).toMatch(/[RSD]/);

    screen.press('x', 'y');
    await screen.shows(/write.* stopped/, 'r resume');
    expect(processState(before.pid)).toBeUndefined();

    screen.press('r');
    await screen.shows('Back on watch.');
    const after = await fleet.untilAgent('write', ({activity}) => activity === 'idle');
    expect(after).toMatchObject({session_id: before.session_id, checkout: before.checkout, warnings: []});
    expect(before.session_id).toEqual(expect.any(String));
    expect(readFileSync(join(after.checkout, 'log.txt'), 'utf8')).toBe('fog at dawn\n');

    const conversation = model.requests
      .at(-1)
      .messages.map(({text}) => text)
      .join('\n');
    expect(conversation).toMatch(
      /Write the log[^]*The log is written[^]*What of the wind[^]*westerly[^]*\[caco-resume\]/,
    );
  },
);
