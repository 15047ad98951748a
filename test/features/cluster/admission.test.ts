import fc from 'fast-check';
import {checkAdmission, startOfDay} from '../../../src/features/cluster/compute/admission.ts';
import {forAll} from '../../support/seeded.ts';

const HOUR = 3_600_000;
const NOON = startOfDay(Date.parse('2030-01-15T12:00:00Z')) + 12 * HOUR;
const PROVIDER = {max_machines: 2, usd_per_hour: 1, max_runtime_secs: 4 * 3600, daily_usd: 10};

const at = (hours) => new Date(NOON + hours * HOUR).toISOString();
const machine = (start, end) => ({
  ...{usd_per_hour: 1, created_at: at(start), expires_at: at(start + 4)},
  ended_at: end === undefined ? null : at(end),
});
const failed = (earlier, provider = PROVIDER) =>
  checkAdmission(provider, earlier, NOON).flatMap(({name, passed}) => (passed ? [] : name));

test.each([
  ['none before it', [], []],
  ['two that are there', [machine(0), machine(0)], ['admission', 'budget']],
  ['six hours used, which leaves just enough', [machine(-8, -5), machine(-4, -1)], []],
  ['seven hours used', [machine(-8, -4), machine(-4, -1)], ['budget']],
  ["hours that were yesterday's", [machine(-15, -11), machine(-4, 0)], []],
  ['one that is kept past its ceiling', [machine(-7)], ['budget']],
])('a machine, with %s', (_, earlier, checks) => {
  expect(failed(earlier)).toEqual(checks);
});

test('machines that end by their ceiling never cost more than the budget, and never outnumber max_machines', () => {
  const request = fc.record({pause: fc.nat(120), life: fc.nat(240)});
  forAll([fc.array(request, {maxLength: 12})], (requests) => {
    const made = [];
    let now = startOfDay(NOON);
    for (const {pause, life} of requests) {
      now = Math.min(now + pause * 60_000, NOON);
      const known = made.map((one) => ({...one, ended_at: Date.parse(one.ended_at) <= now ? one.ended_at : null}));
      if (checkAdmission(PROVIDER, known, now).some(({passed}) => !passed)) continue;
      expect(known.filter(({ended_at: end}) => end === null).length).toBeLessThan(PROVIDER.max_machines);
      const start = (now - NOON) / HOUR;
      made.push(machine(start, start + life / 60));
    }
    const hours = made.reduce((sum, one) => sum + (Date.parse(one.ended_at) - Date.parse(one.created_at)) / HOUR, 0);
    expect(hours).toBeLessThanOrEqual(PROVIDER.daily_usd + 0.005);
  });
});
