import type {Machine} from '../../../../daemon-client/records/compute.ts';
import {dollars} from '../../../../daemon-client/usage-text.ts';
import type {Provider} from '../../../platform/config/compute-schema.ts';

const HOUR_MS = 3_600_000;

type Earlier = Pick<Machine, 'usd_per_hour' | 'created_at' | 'expires_at' | 'ended_at'>;

/**
 * Whether a provider may make one more machine. `earlier` are its machines that have been there today.
 * One that is not gone counts as if it ran to its ceiling, and so does the new one.
 */
export function checkAdmission(provider: Provider, earlier: readonly Earlier[], now: number): Machine['checks'] {
  const {max_machines: most, usd_per_hour: price, max_runtime_secs: seconds, daily_usd: budget} = provider;
  const inUse = earlier.filter(({ended_at: end}) => end === null).length;
  const committed = earlier.reduce((sum, machine) => sum + costToday(machine, now), 0);
  const cost = (price * seconds * 1000) / HOUR_MS;
  const outlook = `it may cost ${dollars(cost)}, and ${dollars(committed)} of today's ${dollars(budget ?? 0)} is committed`;
  return [
    {name: 'admission', passed: inUse < most, detail: `${inUse} of max_machines ${most} in use`},
    {
      name: 'budget',
      passed: budget === undefined || cents(committed + cost) <= cents(budget),
      detail: budget === undefined ? 'no daily_usd is set' : outlook,
    },
  ];
}

export function startOfDay(now: number): number {
  return new Date(now).setHours(0, 0, 0, 0);
}

function costToday({usd_per_hour: price, created_at: start, expires_at: ceiling, ended_at: end}: Earlier, now: number) {
  const until = end === null ? Math.max(now, Date.parse(ceiling)) : Date.parse(end);
  return (price * Math.max(0, until - Math.max(Date.parse(start), startOfDay(now)))) / HOUR_MS;
}

function cents(usd: number): number {
  return Math.round(usd * 100);
}
