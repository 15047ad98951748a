import {basename} from 'node:path';
import {withoutSequences} from '../../../src/platform/screens/capture.ts';
import {readScreen} from '../../../src/platform/screens/read-screen.ts';
import type {Verdict} from '../../../src/platform/screens/reading.ts';
import {savedScreens} from './saved-screens.ts';

const VERDICTS: [name: RegExp, Verdict][] = [
  [/^(?:idle|neg-|interrupted|question-prose|draft)/, 'idle'],
  [/^working/, 'working'],
  [/^(?:permission|question|trust|api-key|bypass-warning|hook-review|model-upgrade|menu)/, 'asking'],
  [/^(?:rate-limited|usage-limit)/, 'rate_limited'],
  [/^auth-failed/, 'auth_failed'],
  [/^exited/, 'unknown'],
];

const CAUSE_NOT_SHOWN = ['claude/rate-limited', 'codex/permission-hook-pending'];

describe.each(savedScreens)('$cli/$name', ({cli, name, text}) => {
  const state = basename(name);
  const named = VERDICTS.find(([pattern]) => pattern.test(state))?.[1];
  const verdict = CAUSE_NOT_SHOWN.includes(`${cli}/${name}`) ? 'working' : named;

  test(`reads as ${verdict}, with evidence`, () => {
    const {screen, evidence, dialog} = readScreen(cli, {text});

    expect(screen).toBe(verdict);
    expect(evidence.length > 0).toBe(verdict !== 'unknown');
    expect(dialog !== undefined).toBe(verdict === 'asking');
  });

  test('shows whether it is safe to type', () => {
    // Interrupted before its first word, Claude Code puts the prompt back in the box.
    const hasDraft = state.includes('draft') || (cli === 'claude' && state === 'interrupted');
    const hasBox = verdict !== 'asking' && verdict !== 'unknown';

    expect(readScreen(cli, {text}).input).toBe(hasDraft ? 'draft' : hasBox ? 'empty' : 'absent');
  });

  test('reads the same however it was saved', () => {
    const resaved = `\ufeff${text.replaceAll('\n', '  \r\n')}\r\n\r\n`;

    expect(readScreen(cli, {text: resaved})).toEqual(readScreen(cli, {text}));
  });

  test('reads the same without colours, unless only they tell a reply from an error', () => {
    const isAmbiguous = cli === 'pi' && state === 'neg-starts-with-error';
    const {screen, input, dialog} = readScreen(cli, {text});

    const plain = readScreen(cli, {text: withoutSequences(text)});
    expect([plain.screen, plain.input, plain.dialog]).toEqual([isAmbiguous ? 'auth_failed' : screen, input, dialog]);
  });

  test('says whether work goes on in the background', () => {
    const goesOn = state === 'idle-background' || `${cli}/${name}` === 'codex/working-tool';

    expect(readScreen(cli, {text}).background !== undefined).toBe(goesOn);
  });
});
