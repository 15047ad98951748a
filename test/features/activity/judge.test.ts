import fc from 'fast-check';
import {judge} from '../../../src/features/activity/judge.ts';
import {promptOf} from '../../../src/features/activity/prompt.ts';
import {RunView} from '../../../src/features/activity/run-view.ts';
import {forAll} from '../../support/seeded.ts';

const TEN_MINUTES = 600_000;
const idleScreen = (body = '') => ({screen: 'idle', evidence: [], isBusy: false, input: 'empty', body});
const busyScreen = (body) => ({...idleScreen(body), screen: 'working', isBusy: true});

/** A Claude Code run on a clock of the test's own. */
function story() {
  const agent = {type: 'claude', activity: 'unknown', diagnosis: 'healthy'};
  const view = new RunView(agent, {id: 'run', signal: null}, 0);
  const verdict = (now) => {
    const judgement = judge(view.facts(agent, TEN_MINUTES, now));
    agent.activity = judgement.activity;
    return judgement;
  };
  return {
    verdict,
    hear: (now, report) => (view.hear(report, now), verdict(now)),
    see: (now, reading) => (view.see(reading, now), verdict(now)),
  };
}

test('B4: after Esc, with no hook, the agent is idle within 5 s at the slowest pace of reading', () => {
  const run = story();
  run.hear(0, {activity: 'working'});
  for (const second of [1, 2, 3, 4]) run.see(second * 1000, busyScreen(`Thinking ${second}`));

  const escapeAt = 4001;
  expect(run.see(escapeAt + 1000, idleScreen('Interrupted')).activity).toBe('working');
  expect(run.verdict(escapeAt + 4500).activity).toBe('idle');
});

test('the last frames of a turn that a hook has ended start no new one', () => {
  const run = story();
  run.hear(0, {activity: 'working'});
  for (const now of [0, 900, 1800]) run.see(now, busyScreen(`Thinking ${now}`));
  run.hear(2000, {activity: 'idle'});
  for (const now of [2100, 2600, 3100]) run.see(now, idleScreen(`Done ${now}`));

  expect([4100, 5000, 7000].map((now) => run.verdict(now).activity)).toEqual(['idle', 'idle', 'idle']);
});

test('B5: a screen that changes at least every other second is never idle', () => {
  forAll([fc.array(fc.integer({min: 50, max: 1999}), {minLength: 1, maxLength: 40})], (gaps) => {
    const run = story();
    let now = 0;
    run.hear(now, {activity: 'working'});
    run.see(now, idleScreen('first'));
    for (const [turn, gap] of gaps.entries()) {
      now += gap;
      expect(run.verdict(now).activity).toBe('working');
      expect(run.see(now, idleScreen(`frame ${turn}`)).activity).toBe('working');
    }
  });
});

test('an empty input box just after the start is not yet idle, and one redraw does not wake an idle agent', () => {
  const run = story();
  expect(run.see(100, idleScreen()).activity).toBe('unknown');
  expect(run.verdict(5000).activity).toBe('idle');
  expect(run.see(9000, idleScreen('wrapped anew')).activity).toBe('idle');
});

test("a spinner's counter is no progress, and new words are", () => {
  const run = story();
  run.hear(0, {activity: 'working'});
  run.see(1, busyScreen('✻ Running… (1s)'));
  expect(run.see(TEN_MINUTES, busyScreen('· Running… (10m 0s)')).diagnosis).toBe('frozen');
  expect(run.see(TEN_MINUTES + 1, busyScreen('tests passed\n· Running… (10m 0s)')).diagnosis).toBe('healthy');
});

test('a rate limit outlasts the gap between retries and the next prompt, and ends when the model answers', () => {
  const run = story();
  run.hear(0, {activity: 'working'});
  run.see(3000, {...busyScreen('Rate limited'), screen: 'rate_limited'});
  expect(run.see(6000, busyScreen('Thinking')).diagnosis).toBe('rate_limited');

  run.hear(7000, {activity: 'idle', trouble: {kind: 'rate_limited', detail: '429'}});
  expect(run.hear(60_000, {activity: 'working', prompt: 'Again'}).diagnosis).toBe('rate_limited');
  expect(run.hear(61_000, {modelAnswered: true}).diagnosis).toBe('healthy');
});

describe('the request that stands for a dialog', () => {
  const asked = (subject) => ({
    id: subject,
    summary: subject,
    request: {kind: 'permission', tool: 'Bash', subject, isCommand: true},
  });
  const dialog = (text) => ({kind: 'permission', summary: '', text: `Bash command\n${text}\nProceed?`, options: []});
  const chosen = (subjects, text) => promptOf({activity: 'asking', asked: subjects.map(asked)}, dialog(text)).asked?.id;

  test('is the one that is shown, whichever hook came last', () => {
    expect(chosen(['npm test', 'rm -r src'], 'npm test')).toBe('npm test');
    expect(chosen(['ls\nrm -r src', 'ls'], 'ls\nrm -r src')).toBe('ls\nrm -r src');
  });

  test('is none, if the dialog shows more than any request says', () => {
    expect(chosen(['ls'], 'ls; rm -r src')).toBeUndefined();
    expect(chosen(['ls'], 'rm -r src; ls')).toBeUndefined();
  });

  test('is found however the pane wraps it', () => {
    forAll([fc.stringMatching(/^[a-z][a-z ;|'-]{0,200}$/), fc.integer({min: 5, max: 80})], (command, width) => {
      expect(chosen([command], `$ ${command}`.match(new RegExp(`.{1,${width}}`, 'g')).join('\n'))).toBe(command);
    });
  });
});
