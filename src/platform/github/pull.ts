import * as z from 'zod';

const check = () =>
  z.object({
    /** A check run has these, and a commit status has `state`. */
    conclusion: z.string().nullish(),
    state: z.string().nullish(),
  });

/** The keys are what gh is asked for. Each is known to gh 2.23, which Debian 12 has. */
export const pullSchema = () =>
  z.object({
    number: z.int(),
    url: z.url({protocol: /^https?$/}),
    state: z.enum(['OPEN', 'MERGED', 'CLOSED']),
    baseRefName: z.string(),
    headRefName: z.string(),
    headRefOid: z.string(),
    headRepositoryOwner: z.object({login: z.string().optional()}).nullish(),
    mergeCommit: z.object({oid: z.string().regex(/^[\da-f]+$/)}).nullish(),
    mergeStateStatus: z.string().nullish(),
    reviewDecision: z.string().nullish(),
    latestReviews: z.array(z.object({state: z.string()})).nullish(),
    statusCheckRollup: z.array(check()).nullish(),
  });

/** A pull request, in GitHub's own terms. */
export type Pull = z.infer<ReturnType<typeof pullSchema>>;

const GOOD = ['SUCCESS', 'NEUTRAL', 'SKIPPED'];
const UNFINISHED = ['', 'PENDING', 'EXPECTED'];

export function checksOf({statusCheckRollup}: Pull) {
  const results = (statusCheckRollup ?? []).map(({conclusion, state}) => conclusion || state || '');
  if (results.length === 0) return 'none';
  if (results.every((result) => GOOD.includes(result))) return 'passing';
  return results.every((result) => [...GOOD, ...UNFINISHED].includes(result)) ? 'pending' : 'failing';
}

export function reviewOf({reviewDecision, latestReviews}: Pull) {
  // GitHub gives a decision only where the base branch requires reviews.
  const verdicts = reviewDecision ? [reviewDecision] : (latestReviews ?? []).map(({state}) => state);
  if (verdicts.includes('CHANGES_REQUESTED')) return 'changes_requested';
  if (verdicts.includes('APPROVED')) return 'approved';
  return verdicts.includes('REVIEW_REQUIRED') ? 'required' : 'none';
}
