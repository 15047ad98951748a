import {dialogKey, sameDialog} from '../../../src/platform/screens/dialog-key.ts';
import {readScreen} from '../../../src/platform/screens/read-screen.ts';
import {clis, reworded, savedDialog, savedScreen, savedScreens} from './saved-screens.ts';

describe.each(clis)('%s', (cli) => {
  test.each(['permission', '60/permission', '80/permission-long'])('%s has one plain yes and one no', (name) => {
    const {kind, options, selected} = savedDialog(cli, name);
    const meanings = options.map(({meaning}) => meaning);

    expect([kind, selected]).toEqual(['permission', 0]);
    expect([meanings[0], meanings.at(-1)]).toEqual(['allow', 'deny']);
    expect(meanings.slice(1, -1).filter(Boolean)).toEqual([]);
  });

  test('a command that does not fit is marked', () => {
    expect(savedDialog(cli, '80/permission-long').isClipped).toBe(true);
    expect(savedDialog(cli, '80/permission').isClipped).toBeUndefined();
  });

  test.each([60, 80, 200])("a question's labels are whole and have no descriptions at %i columns", (width) => {
    const {kind, options} = savedDialog(cli, `${width}/question`);

    expect(kind).toBe('question');
    expect(options).toMatchObject([
      {label: 'SQLite'},
      {label: 'Postgres, with a read replica in each region that we serve today'},
      {meaning: 'text'},
    ]);
  });

  test("a question's field is read, empty or not", () => {
    expect(savedDialog(cli, '80/question').field).toBeUndefined();
    expect(savedDialog(cli, '80/question-field').field).toBe('');
    expect(savedDialog(cli, '60/question-typed').field).toMatch(/an app of this size, now or later on$/);
  });

  test.each([
    ['80/permission', '60/permission', '200/permission', '80/permission-moved'],
    ['80/question', '60/question', '200/question'],
  ])('%s stays the same dialog when it is wrapped again or its selection moves', (first, ...others) => {
    const dialog = savedDialog(cli, first);

    for (const other of others.map((name) => savedDialog(cli, name))) {
      expect(dialogKey(other)).toBe(dialogKey(dialog));
      expect(sameDialog(dialog, other)).toBe(true);
    }
  });

  test('a request for another command is another dialog', () => {
    const {dialog} = readScreen(cli, {text: reworded(cli, 'permission', /build\.log/g, 'built.log')});

    expect(sameDialog(savedDialog(cli, 'permission'), dialog!)).toBe(false);
  });

  test('its trust dialog can be accepted and declined', () => {
    const {kind, options} = savedDialog(cli, 'trust');

    expect(kind).toBe('trust');
    expect(options.flatMap(({meaning}) => meaning ?? []).sort()).toEqual(['allow', 'deny']);
  });
});

test('a "yes" that is being amended is no longer a plain yes', () => {
  expect(savedDialog('claude', '80/permission-amend').options[0]?.meaning).toBeUndefined();
});

test.each(['claude', 'gemini'] as const)("%s's question with several answers offers no options", (cli) => {
  expect(savedDialog(cli, '80/question-many')).toMatchObject({kind: 'question', options: [], takesText: false});
});

test("Gemini CLI's question without options takes text", () => {
  const [empty, typed] = [savedDialog('gemini', '80/question-text'), savedDialog('gemini', '80/question-text-typed')];

  expect([empty.field, typed.field, empty.takesText]).toEqual(['', 'Ada', true]);
  expect(sameDialog(empty, typed)).toBe(true);
});

test('a dialog that Caco does not know is still read', () => {
  const text = reworded('claude', 'api-key', 'use this API key', 'water the plants');

  expect(readScreen('claude', {text}).dialog).toMatchObject({
    kind: 'other',
    options: [{label: 'Yes'}, {label: 'No (recommended)'}],
    selected: 1,
  });
});

test('nothing that grants more than one request is ever "allow"', () => {
  const options = savedScreens.flatMap(({cli, text}) => readScreen(cli, {text}).dialog?.options ?? []);
  const lasting = options.filter(({label}) => /always|ask again|for this session|auto mode|parent/.test(label));

  expect(lasting.length).toBeGreaterThan(0);
  expect(lasting.filter(({meaning}) => meaning)).toEqual([]);
});

test.each([
  ['⚠  Warning: True color (24-bit) support not detected. Using a terminal with true\n   color enabled', 'trust'],
  [' Gemini CLI is restarting to apply the trust changes...', undefined],
  ['$ ls', undefined],
])("Gemini CLI's trust dialog above %j reads as %s", (below, kind) => {
  const text = `${savedScreen('gemini', 'trust').trimEnd()}\n\n${below}`;

  expect(readScreen('gemini', {text}).dialog?.kind).toBe(kind);
});
