import fc from 'fast-check';
import {readScreen} from '../../../src/platform/screens/read-screen.ts';
import {forAll} from '../../support/seeded.ts';
import {clis, reworded, savedScreen, savedScreens, type Cli} from './saved-screens.ts';

const withError: Record<Cli, (words: string) => string> = {
  claude: (words) => reworded('claude', 'rate-limited-final', /API Error: .*\n.*/, words),
  codex: (words) => reworded('codex', 'rate-limited-final', /exceeded retry.*/, words),
  pi: (words) => reworded('pi', 'auth-failed', /401: .*/, words),
  gemini: (words) => reworded('gemini', 'auth-failed', /\{"error.*\}/, words),
};

const withReply = (cli: Cli, lines: string[]) => {
  const indent = cli === 'pi' ? '\n ' : '\n  ';
  return reworded(cli, 'idle', 'The project builds and the tests pass.', ['It showed:', ...lines].join(indent));
};

const ERRORS = [
  ['rate_limited', "You've hit your weekly limit · resets Monday"],
  ['rate_limited', '5-hour limit reached'],
  ['rate_limited', 'You exceeded your current quota'],
  ['rate_limited', 'RESOURCE_EXHAUSTED'],
  ['rate_limited', '529 Overloaded'],
  ['auth_failed', 'Invalid API key · Fix external API key'],
  ['auth_failed', 'Your access token could not be refreshed'],
  ['auth_failed', 'API key not valid. Please pass a valid API key.'],
  ['auth_failed', 'OAuth token has been revoked'],
  ['idle', '500 Internal server error, request id: req-429a401'],
  ['idle', 'Connection refused by 127.0.0.1:4290 after 1,429 ms'],
] as const;

describe.each(clis)('%s', (cli) => {
  test.each(ERRORS)('is %s when it reports "%s"', (verdict, words) => {
    const {screen, evidence} = readScreen(cli, {text: withError[cli](words)});

    expect(screen).toBe(verdict);
    expect(evidence[0]?.text).toContain(verdict === 'idle' ? 'input box' : words);
  });

  test.each(ERRORS)('is idle, not %s, when a reply says "%s"', (_verdict, words) => {
    expect(readScreen(cli, {text: withReply(cli, [words])}).screen).toBe('idle');
  });

  test('is idle when a reply quotes any of its screens', () => {
    for (const {name, text} of savedScreens.filter((saved) => saved.cli === cli && !saved.name.includes('/'))) {
      // Without colours, pi's own error cannot be told from a last paragraph that reads like one.
      const quoted = [...text.trimEnd().split('\n'), '', 'That is all.'];
      const {screen, input} = readScreen(cli, {text: withReply(cli, quoted)});

      expect({name, screen, input}).toEqual({name, screen: 'idle', input: 'empty'});
    }
  });

  test.each(['auth-failed', 'permission', 'working'])('an earlier %s screen in its history says nothing', (name) => {
    expect(readScreen(cli, {text: savedScreen(cli, name) + savedScreen(cli, 'idle')}).screen).toBe('idle');
  });

  test('a blank screen is unknown', () => {
    expect(readScreen(cli, {text: '\n\n'})).toMatchObject({screen: 'unknown', input: 'absent'});
  });
});

const withSpinner = {
  // Without the hint in its footer, which a draft hides.
  claude: (glyph: string, words: string) =>
    reworded('claude', 'working', '* Misting…', `${glyph} ${words}…`).replace('esc to interrupt', ''),
  codex: (glyph: string, words: string) => reworded('codex', 'working', '• Working', `${glyph} ${words}`),
  pi: (glyph: string, words: string) => reworded('pi', 'working', '⠧ Working', `${glyph} ${words}`),
  gemini: (_glyph: string, words: string) => reworded('gemini', 'working', /⠋ Executing Hook: \S+/, `⣾ ${words}`),
};

test.each(clis)('%s is working, whatever its spinner shows', (cli) => {
  const glyphs = fc.constantFrom(...'·✢✳✶✻✽*◦◐⠹');
  const tasks = fc.constantFrom('Fixing the rate limit', 'Handling 401 Unauthorized', 'Waiting for 3s');
  const words = fc.oneof(tasks, fc.stringMatching(/^[A-Z][a-zé]{2,12}(?: [a-z]{1,8})?$/));

  forAll([glyphs, words], (glyph, said) => {
    const {screen, isBusy, evidence} = readScreen(cli, {text: withSpinner[cli](glyph, said)});

    expect([screen, isBusy]).toEqual(['working', true]);
    expect(evidence[0]?.text).toContain(said);
  });
});

test('a CLI that is retrying is in trouble and still busy', () => {
  const text = reworded('claude', 'rate-limited', 'API error', 'Rate limited');

  expect(readScreen('claude', {text})).toMatchObject({screen: 'rate_limited', isBusy: true});
  expect(readScreen('claude', {text: savedScreen('claude', 'rate-limited-final')}).isBusy).toBe(false);
});

test.each([
  ['a dim suggestion', '\x1b[2mrun the tests\x1b[0m', 'empty'],
  ['a dim suggestion under the cursor', '\x1b[7mr\x1b[0m\x1b[2mun the tests\x1b[0m', 'empty'],
  ['typed text with a dim completion', 'run\x1b[2m the tests\x1b[0m', 'draft'],
  ['typed text that reads like a placeholder', '\x1b[0mTry "this"', 'draft'],
  ['a placeholder without colours', 'Try "fix the lint errors"', 'empty'],
])('an input box with %s', (_what, content, input) => {
  expect(readScreen('claude', {text: reworded('claude', 'idle', /❯\s*\n(?=─)/, `❯ ${content}\n`)}).input).toBe(input);
});

test.each([
  ['codex', 'idle', '⠹ hello | app', 'working'],
  ['codex', 'idle', '[ . ] Action Required | hello | app', 'asking'],
  ['gemini', 'idle', '✦  Working… (app)', 'working'],
  ['gemini', 'trust', '◇  Ready (app)', 'asking'],
  ['gemini', 'exited', '◇  Ready (app)', 'unknown'],
] as const)("%s's %s screen under the title %j is %s", (cli, name, title, verdict) => {
  expect(readScreen(cli, {text: savedScreen(cli, name), title}).screen).toBe(verdict);
});

test.each([
  ['Continue? [y/N] ', 'asking', ['y', 'n']],
  ['Ok to proceed (y/n)?', 'asking', ['y', 'n']],
  ['Continue connecting (yes/no/[fingerprint])? ', 'asking', ['yes', 'no']],
  ['[sudo] password for ada: ', 'asking', []],
  ['Continue? [y/N] y', 'unknown', undefined],
  ['Continue? [y/N]\nSkipped.', 'unknown', undefined],
  ['Error: 429 Too Many Requests', 'unknown', undefined],
])('a command that ends in %j is %s', (text, verdict, typed) => {
  const {screen, dialog} = readScreen('command', {text: `Building\n${text}\n`});

  expect(screen).toBe(verdict);
  expect(dialog?.options.map((option) => option.typed)).toEqual(typed);
});

test('evidence holds no key', () => {
  const {evidence} = readScreen('codex', {text: withError.codex('Incorrect API key provided: sk-dummy0123456789')});

  expect(evidence).toEqual([{rule: 'notice.auth-failed', text: 'Incorrect API key provided: ***'}]);
});
