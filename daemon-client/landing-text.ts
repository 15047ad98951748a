import type {Landing, LandingMode, LandingStatus, PullRequest} from './records/landing.ts';
import {age} from './text.ts';

/** Several of the daemon's rounds, so that one late answer from GitHub is not called old. */
const FRESH_MS = 120_000;

export const MODE_MEANINGS: Record<LandingMode, string> = {
  direct: 'one commit on the target branch',
  pr_auto_merge: 'a pull request that merges by itself',
  pr_review: 'a pull request for people to review',
  artifact_only: 'a record of the work, and no merge',
  none: 'nothing is published',
};

const STATUS_WORDS: Partial<Record<LandingStatus, string>> = {awaiting_approval: 'needs approval', pr_open: 'open'};
const CHECKS = {none: '', pending: 'checks pending', passing: 'checks pass', failing: 'checks fail'};
const REVIEWS = {none: '', required: 'needs review', approved: 'approved', changes_requested: 'changes requested'};

/** Where a landing stands, in a few words: `queued #2`, `landed 9c41e07`, `PR #12 checks pass, approved`. */
export function landingText({status, position, commit, pull_request: pull}: Landing, now: number): string {
  if (status === 'pr_open' && pull) return pullRequestText(pull, now);
  if (status === 'queued' && position) return `queued #${position}`;
  if (status !== 'landed') return STATUS_WORDS[status] ?? status;
  return ['landed', commit?.slice(0, 7), pull && `PR #${pull.number}`].filter(Boolean).join(' ');
}

/** The age of old data comes before the data, so that a narrow column cannot cut it off. */
function pullRequestText(pull: PullRequest, now: number): string {
  const when = isOld(pull, now) ? ` (${age(pull.checked_at, now)} ago)` : '';
  const states = [CHECKS[pull.checks], REVIEWS[pull.review]].filter(Boolean).join(', ');
  return `PR #${pull.number}${when} ${states || 'open'}`;
}

export function isOld({checked_at: checkedAt}: PullRequest, now: number): boolean {
  return now - Date.parse(checkedAt) > FRESH_MS;
}

export function sizeText(bytes: number): string {
  const units = ['KiB', 'MiB', 'GiB'];
  const power = Math.min(units.length, Math.floor(Math.log2(bytes || 1) / 10));
  return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${units[power - 1]}`;
}
