import type {Lease, Stand} from '../../../daemon-client/records/stand.ts';
import {clockTime, duration} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {facts, table} from './table.ts';

export const standPrinters: Printers = {
  'stand.lease'(lease) {
    const isWaiting = lease.status === 'queued' || lease.status === 'preparing';
    const next = lease.holder_id
      ? 'You will get a message when it is ready. End your turn, or add --wait.'
      : '`caco stand status` follows it, and --wait waits for it.';
    return isWaiting ? `${summary(lease)}\n${next}` : summary(lease);
  },
  'stand.release': (lease) => [summary(lease), lease.marker].filter(Boolean).join('\n'),
  'stand.status': describe,
  'stand.up': describe,
  'stand.down': describe,
  'stand.log': ({lease, text}) => `${summary(lease)}\n${text.trimEnd()}`,
  'stand.profiles': (profiles) =>
    profiles.length === 0
      ? 'The project has no stand. `stand.profiles` in its settings declares one.'
      : table([
          ['PROFILE', 'TIMEOUT', 'DESCRIPTION', 'DEPLOY'],
          ...profiles.map((one) => [one.name, duration(one.timeout_secs), one.description, one.deploy]),
        ]),
};

function summary({bead, commit, profile, holder, status, reason, expires_at: expiry}: Lease): string {
  const until = status === 'ready' && expiry ? `, until ${clockTime(expiry)}` : '';
  return `${bead} at ${commit.slice(0, 7)} (${profile}), for ${holder}: ${reason}${until}`;
}

function describe({project, state, reason, port, lease, queue, last, problems}: Stand): string {
  return facts({
    project,
    state: reason ? `${state}: ${reason}` : state,
    port,
    lease: lease && summary(lease),
    checkout: lease?.checkout,
    queue: queue.map(summary).join('\n'),
    last: last && summary(last),
    problems: problems.join('\n'),
  });
}
