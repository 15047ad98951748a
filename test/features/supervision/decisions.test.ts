import fc from 'fast-check';
import {afterCrash} from '../../../src/features/supervision/after-crash.ts';
import {heartbeatSetting} from '../../../src/features/supervision/heartbeat-setting.ts';
import {tickOutcome} from '../../../src/features/supervision/heartbeat-tick.ts';
import {nextRemedy} from '../../../src/features/supervision/next-remedy.ts';
import {findings} from '../../../src/features/supervision/watchdog.ts';
import {configSchema} from '../../../src/platform/config/schema.ts';
import {isDue} from '../../../src/platform/time.ts';
import {forAll} from '../../support/seeded.ts';

const NOW = Date.parse('2030-01-01T12:00:00Z');
const MINUTE = 60_000;
const ago = (minutes) => new Date(NOW - minutes * MINUTE).toISOString();
const defaults = configSchema.parse({}).agents;

describe('after a crash', () => {
  const run = (kind, minutes = 1) => ({kind, launched_at: ago(minutes), ended_at: ago(0)});
  const decide = (runs, {type = 'claude', cause = 'provider_runtime_exited', ...policy} = {}) =>
    afterCrash(
      {type, runs, ending: {state: 'failed', cause, reason: 'it exited'}},
      {...defaults.restart, ...policy},
      NOW,
    );
  const waitOf = (runs) => (Date.parse(decide(runs).retryAt) - NOW) / 1000;

  test('the wait doubles, and the last retry fails for good', () => {
    const crashes = [run('spawn'), run('revive'), run('revive'), run('revive')];
    expect([1, 2, 3].map((length) => waitOf(crashes.slice(0, length)))).toEqual([5, 10, 20]);
    expect(decide(crashes)).toMatchObject({state: 'failed', reason: 'it exited, and 3 restarts did not help'});
  });

  test('a long run, or a resume by the operator, starts the count afresh', () => {
    const loop = [run('spawn'), run('revive'), run('revive')];
    expect([waitOf([...loop, run('revive', 11)]), waitOf([...loop, run('resume')])]).toEqual([5, 5]);
  });

  test.each([
    [{type: 'command'}, 'failed'],
    [{type: 'command', commands: true}, 'retrying'],
    [{type: 'command', cause: 'tmux_socket_dead'}, 'retrying'],
    [{cause: 'tmux_socket_dead', after_reboot: false}, 'failed'],
    [{cause: 'runtime_launch_failed'}, 'failed'],
    [{cause: 'checkout_bootstrap_failed'}, 'failed'],
    [{cause: 'provider_credentials_invalid'}, 'failed'],
    [{attempts: 0}, 'failed'],
  ])('%j is %s', (change, state) => {
    expect(decide([run('spawn')], change).state).toBe(state);
  });
});

test('F8: a stored time is not put off by a clock that was set back', () => {
  expect([isDue(ago(0), 60, NOW), isDue(ago(-0.5), 60, NOW), isDue(ago(-600), 60, NOW)]).toEqual([true, false, true]);
});

describe('a heartbeat', () => {
  const config = configSchema.parse({
    node: 'atlas',
    agents: {heartbeat: {enabled: true, interval_secs: 100, conditions: ['pending_inbox']}},
    nodes: [{name: 'atlas', agents: {heartbeat: {enabled: false, interval_secs: 200}}}],
    projects: [{name: 'lighthouse', agents: {heartbeat: {enabled: true, conditions: []}}}],
  });

  test.each([
    [{}, {enabled: false, source: 'node', interval_secs: 200, conditions: ['pending_inbox']}],
    [{nodeSwitch: true}, {enabled: true, source: 'node'}],
    [{project: 'lighthouse'}, {enabled: true, source: 'project', interval_secs: 200, conditions: []}],
    [
      {project: 'lighthouse', profile: {enabled: false}, nodeSwitch: true},
      {enabled: false, source: 'profile'},
    ],
    [
      {profile: {enabled: true}, nodeSwitch: false},
      {enabled: false, source: 'node'},
    ],
    [
      {agentSwitch: true, nodeSwitch: false},
      {enabled: true, source: 'agent'},
    ],
  ])('with %j is %j', (levels, setting) => {
    expect(heartbeatSetting(config, levels)).toMatchObject(setting);
  });

  test.each([
    [{conditions: ['claimed_beads', 'pending_inbox']}, {met: ['pending_inbox']}, true],
    [{conditions: ['claimed_beads']}, {}, false],
    [{}, {activity: 'working'}, false],
    [{}, {isLastWaiting: true}, false],
    [{}, {type: 'pi'}, false],
    [{}, {type: 'pi', piPrompt: 'Look around'}, true],
  ])('with %j and %j reaches the agent: %s', (setting, facts, reaches) => {
    const {body} = tickOutcome({conditions: [], ...setting}, {type: 'claude', activity: 'idle', met: [], ...facts});
    expect(body !== undefined).toBe(reaches);
  });
});

describe('remediation', () => {
  /** Every step that is taken for an agent that never gets better. */
  function course(patient, policy) {
    const attempts = [];
    const settings = {...defaults.remediation, enabled: true, ...policy};
    for (;;) {
      const plan = nextRemedy({since: NOW, role: 'worker', canDismiss: false, ...patient, attempts}, settings, NOW);
      if (!plan.step) return attempts;
      attempts.push({diagnosis: patient.diagnosis, step: plan.step, at: new Date(plan.at).toISOString()});
    }
  }

  test.each([
    [{diagnosis: 'frozen'}, {enabled: false}, ''],
    [{diagnosis: 'frozen'}, {}, 'observe notify nudge ask_restart'],
    [{diagnosis: 'frozen'}, {allow_pause_resume: true, allow_nudge: false}, 'observe notify pause_resume ask_restart'],
    [{diagnosis: 'frozen'}, {max_attempts: 1}, 'observe notify nudge'],
    [{diagnosis: 'frozen', role: 'observer'}, {}, 'observe'],
    [{diagnosis: 'stuck_on_prompt', canDismiss: true}, {}, 'observe notify'],
    [{diagnosis: 'stuck_on_prompt'}, {allow_dismiss: true}, 'observe notify'],
    [{diagnosis: 'stuck_on_prompt', canDismiss: true}, {allow_dismiss: true}, 'observe notify dismiss'],
    [{diagnosis: 'healthy'}, {}, ''],
  ])('of %j under %j goes: %s', (patient, policy, steps) => {
    expect(
      course(patient, policy)
        .map(({step}) => step)
        .join(' '),
    ).toBe(steps);
  });

  test('keeps a cooldown before every step, and never takes one that is not allowed', () => {
    const flags = fc.record({
      allow_nudge: fc.boolean(),
      allow_dismiss: fc.boolean(),
      allow_pause_resume: fc.boolean(),
      allow_restart: fc.boolean(),
    });
    const diagnosis = fc.constantFrom('frozen', 'stuck_on_prompt', 'merge_conflict', 'child_zombie', 'rate_limited');
    forAll([diagnosis, flags, fc.integer({min: 1, max: 9999})], (ailment, allowed, cooldown) => {
      for (const [index, {step, at}] of course(
        {diagnosis: ailment, canDismiss: true},
        {...allowed, cooldown_secs: cooldown},
      ).entries()) {
        expect(Date.parse(at)).toBe(NOW + (index + 1) * cooldown * 1000);
        expect(allowed[`allow_${step.replace('ask_', '')}`]).not.toBe(false);
      }
    });
  });

  test('goes on up the ladder for an agent that freezes again soon after a nudge', () => {
    const nextAfter = (minutes) => {
      const attempts = [{diagnosis: 'frozen', step: 'nudge', at: ago(minutes)}];
      return nextRemedy(
        {diagnosis: 'frozen', since: NOW, role: 'worker', attempts},
        {...defaults.remediation, enabled: true},
        NOW,
      ).step;
    };
    expect([nextAfter(15), nextAfter(90)]).toEqual(['ask_restart', 'observe']);
  });
});

test('the watchdog reports an intent only once it is five minutes old', () => {
  const stopping = (id, minutes) => ({id, name: id, state: 'running', intent: 'stop', intent_since: ago(minutes)});
  const fleet = {
    agents: [stopping('new', 4), stopping('old', 6)],
    choices: [],
    messagesUnderWay: [],
    incidents: [],
    declarations: [],
    missingProjects: [],
    checkouts: [],
    wasDeleted: () => false,
  };
  expect(findings(fleet, NOW)).toMatchObject([
    {kind: 'unfinished_intent', text: 'old has waited 6m for its stop to finish'},
  ]);
});
