import {runtimes} from '../../../src/platform/runtimes/index.ts';
import {screenOf} from './support.ts';

const UNKNOWN = 'a question in its terminal';

describe.each(['claude', 'codex', 'pi'] as const)('%s', (type) => {
  const {questionOnScreen} = runtimes[type];

  test('its trust dialog is named', () => {
    expect(questionOnScreen(screenOf(type, 'trust'))).toBe('whether to trust this folder');
  });

  test.each(['permission', 'question'])('its %s dialog is seen, though not named', (name) => {
    expect(questionOnScreen(screenOf(type, name))).toBe(UNKNOWN);
  });

  test.each(['idle', 'idle-fresh', 'working', 'exited', 'neg-talks-proceed', 'neg-talks-429'])(
    'its %s screen asks nothing',
    (name) => {
      expect(questionOnScreen(screenOf(type, name))).toBeUndefined();
    },
  );

  test('a dialog above the input box has been answered', () => {
    expect(questionOnScreen(screenOf(type, 'trust') + screenOf(type, 'idle'))).toBeUndefined();
  });

  test('an empty screen asks nothing', () => {
    expect(questionOnScreen('')).toBeUndefined();
  });
});

test.each([
  ['claude', 'api-key', 'whether to use the API key in its environment'],
  ['claude', 'bypass-warning', 'whether to run without permission checks'],
  ['codex', 'hook-review', 'whether to trust new or changed hooks'],
  ['codex', 'model-upgrade', 'whether to try a new model'],
] as const)("%s's %s dialog is named", (type, name, question) => {
  expect(runtimes[type].questionOnScreen(screenOf(type, name))).toBe(question);
});

test('of two dialogs on a screen, the lower one is asking', () => {
  const [trust, key] = [screenOf('claude', 'trust'), screenOf('claude', 'api-key')];

  expect(runtimes.claude.questionOnScreen(trust + key)).toBe('whether to use the API key in its environment');
  expect(runtimes.claude.questionOnScreen(key + trust)).toBe('whether to trust this folder');
});

test('a phrase that a narrow pane has wrapped still names its dialog', () => {
  const screen = screenOf('claude', 'api-key').replace('use this API key', 'use th\n  is API\n  key');

  expect(runtimes.claude.questionOnScreen(screen)).toBe('whether to use the API key in its environment');
});
