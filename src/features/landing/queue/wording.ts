import {stripVTControlCharacters} from 'node:util';
import type {LandingMode} from '../../../../daemon-client/records/landing.ts';
import {lastLines} from '../../agents/run-output.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import type {LandingRow} from './landings.ts';

type Aim = Pick<CheckoutRow, 'target' | 'friend'>;

const LOG_LINES = 80;
const LOG_CHARACTERS = 8000;
const MOST_FILES = 100;

export function isAgentsFault({status, cause}: LandingRow): boolean {
  return status === 'rejected' && (cause === 'conflict' || cause === 'check_failed');
}

export function purposeOf(mode: LandingMode, {target, friend}: Aim): string {
  const purposes = {
    direct: `one commit on ${target}`,
    pr_auto_merge: 'a pull request that merges when it may',
    pr_review: 'a pull request for review',
    artifact_only: 'a patch, with nothing merged',
    none: 'nothing to merge',
  };
  return friend ? `${purposes[mode]}, in ${friend}` : purposes[mode];
}

/** The files that a rejection is about, or the end of the failed check's output. */
export function evidenceOf({cause, files}: LandingRow, log: string): string {
  if (cause === 'check_failed') return lastLines(stripVTControlCharacters(log), LOG_LINES).slice(-LOG_CHARACTERS);
  return listOf(JSON.parse(files) as string[]);
}

export function listOf(lines: readonly string[]): string {
  const more = lines.length - MOST_FILES;
  return [...lines.slice(0, MOST_FILES), ...(more > 0 ? [`and ${more} more`] : [])].join('\n');
}

/** What must be done to land after all. The operator's commands name the agent, and its own need not. */
export function remedyFor(landing: LandingRow, {target, friend}: Aim, doer: 'agent' | 'operator' = 'agent'): string {
  const [whose, who] = doer === 'agent' ? ['your', ''] : ['its', ` ${landing.agent_id}`];
  const where = friend ? `${who} --friend ${friend}` : who;
  const order = landing.ends_agent ? 'complete' : 'reintegrate';
  const work =
    landing.cause === 'conflict'
      ? `resolve the conflicts that it leaves, run \`caco agent rebase${where} --continue\``
      : `since the check ran on ${whose} work merged with the latest ${target}. Fix the cause, commit`;
  return `Run \`caco agent rebase${where}\`, ${work}, and then run \`caco agent ${order}${where} --mode ${landing.mode}\` again.`;
}

export function rejectionLetter(landing: LandingRow, aim: Aim, log: string): string {
  const tools = 'If your shell cannot reach Caco, use its MCP tools of the same names.';
  const parts = [
    `Your work${aim.friend ? ` in ${aim.friend}` : ''} did not land: ${landing.reason}.`,
    evidenceOf(landing, log),
    `${remedyFor(landing, aim)} ${tools}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}
