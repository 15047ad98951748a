import type {PullRequest} from '../../../../daemon-client/records/landing.ts';
import {checksOf, reviewOf, type Pull} from '../../../platform/github/pull.ts';

const STATES = {OPEN: 'open', MERGED: 'merged', CLOSED: 'closed'} as const;

export function recordOf(pull: Pull): PullRequest {
  return {
    number: pull.number,
    url: pull.url,
    branch: pull.headRefName,
    state: STATES[pull.state],
    checks: checksOf(pull),
    review: reviewOf(pull),
    checked_at: new Date().toISOString(),
  };
}
