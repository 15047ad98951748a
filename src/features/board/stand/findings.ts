import type {Finding} from '../../../../daemon-client/records/health.ts';
import type {Stand} from '../../../../daemon-client/records/stand.ts';
import {age} from '../../../../daemon-client/text.ts';

const LONGEST_WAIT_MS = 3600_000;
const FAILURE_SHOWN_MS = 86_400_000;

/** What the watchdog says of a stand. `obstacle` is what keeps it from being deployed. */
export function standFindings(stand: Stand, obstacle: string | undefined, now: number): Finding[] {
  const {project, state, reason, queue, last} = stand;
  const command = (words: string) => `\`caco stand ${words} --project ${project}\``;
  const found: Finding[] = [];
  const add = (kind: string, text: string, guidance: string, agentId: string | null = null) =>
    found.push({kind, agent_id: agentId, text, guidance});

  if (state === 'down') add('stand_down', `The stand of ${project} is down: ${reason}`, `Run ${command('up')}.`);
  if (obstacle) {
    add('stand_obstructed', `The stand of ${project} is not clear: ${obstacle}`, 'End that, or change `stand.port`.');
  }
  if (last?.status === 'failed' && now - Date.parse(last.ended_at ?? '') < FAILURE_SHOWN_MS) {
    add('stand_deploy_failed', `${last.bead} ${last.reason}`, `See ${command('log')}.`, last.holder_id);
  }
  for (const {bead, holder_id: holderId, requested_at: since} of queue) {
    if (now - Date.parse(since) <= LONGEST_WAIT_MS) continue;
    add('stand_wait', `${bead} has waited ${age(since, now)} for the stand`, `See ${command('status')}.`, holderId);
  }
  return found;
}
