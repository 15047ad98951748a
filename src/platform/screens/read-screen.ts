import {redactKeys} from '../guard/redact-keys.ts';
import {redactUrls} from '../guard/redact.ts';
import {cliOf, type CliType, type RuntimeType} from '../runtimes/index.ts';
import {inBrief} from '../runtimes/reports.ts';
import {parseCapture, withoutSequences} from './capture.ts';
import {claude} from './clis/claude.ts';
import {codex} from './clis/codex.ts';
import {gemini} from './clis/gemini.ts';
import {pi} from './clis/pi.ts';
import {UNKNOWN_DIALOG} from './dialog.ts';
import type {Layout} from './layout.ts';
import {matchOwnRules, matchRules, type Match} from './match-rules.ts';
import type {Dialog, Reading} from './reading.ts';
import type {ScreenRule} from './rule.ts';
import {takeApart, type View} from './view.ts';

const layouts: Record<CliType, Layout | undefined> = {claude, codex, pi, gemini, command: undefined};

const MAX_EVIDENCE = 160;

/** What a terminal shows. Its text may have colour, and history above the screen. */
export function readScreen(
  type: RuntimeType,
  {text, title = ''}: {text: string; title?: string},
  ownRules: readonly ScreenRule[] = [],
): Reading {
  const layout = layouts[cliOf(type)];
  const view = takeApart(parseCapture(text), layout);
  const regions = {...view.regions, title: withoutSequences(title)};
  const matches = decisiveFirst(matchOwnRules(ownRules, regions), matchRules(layout?.rules ?? [], regions), view);

  const screen = matches[0]?.screen ?? 'unknown';
  const isTrouble = screen === 'rate_limited' || screen === 'auth_failed';
  const isBusy = screen === 'working' || (isTrouble && matches.some((match) => match.screen === 'working'));
  const dialog = view.dialog ?? (screen === 'asking' ? unreadDialog(view) : undefined);
  const background = backgroundIn(view, layout?.background);
  return {
    screen,
    evidence: matches
      .filter((match) => match.screen === screen || (isBusy && match.screen === 'working'))
      .map(({rule, text}) => ({rule, text: asEvidence(text, isTrouble)})),
    isBusy,
    // Whatever is typed while something is asked may answer it.
    input: dialog ? 'absent' : view.input,
    body: view.body,
    ...(background && {background}),
    ...(dialog && {dialog}),
  };
}

/** A dialog outranks a title that says otherwise: Gemini CLI is `Ready` while it asks about trust. */
function decisiveFirst(own: Match[], builtIn: Match[], {dialog, input}: View): Match[] {
  if (dialog) {
    const asked: Match = {rule: `dialog.${dialog.kind}`, text: dialog.text || dialog.summary, screen: 'asking'};
    return [...own, ...builtIn.filter(({screen}) => screen === 'asking'), asked];
  }
  if (input === 'absent') return [...own, ...builtIn.filter(({screen}) => screen !== 'idle')];
  const text = input === 'empty' ? 'the input box is empty' : 'the input box holds a draft';
  return [...own, ...builtIn, {rule: 'input-box', text, screen: 'idle'}];
}

/** A vendor may quote the key that it refused. */
function asEvidence(text: string, mayHoldKey: boolean): string {
  const start = text.slice(0, 10 * MAX_EVIDENCE).replace(/[\u2500-\u257f]+/g, ' ');
  return inBrief(mayHoldKey ? redactKeys(start) : redactUrls(start), MAX_EVIDENCE);
}

function backgroundIn({regions}: View, sign: Layout['background']): string | undefined {
  return sign?.match.exec(sign.where.map((region) => regions[region]).join('\n'))?.[0];
}

function unreadDialog({regions}: View): Dialog {
  return {...UNKNOWN_DIALOG, text: regions.last_block ?? '', options: [], takesText: false};
}
