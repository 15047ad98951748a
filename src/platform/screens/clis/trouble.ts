import type {BuiltInRule} from '../layout.ts';

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({source}) => source).join('|'), 'i');

/** A status code, and not part of an ID, a port, a path or a larger number. */
const code = (digits: number) => new RegExp(String.raw`(?<![\w./-]|\d[,:])${digits}(?![\w/-]|[.,]\d)`);

const RATE_LIMITED = anyOf(
  code(429),
  /rate[ _-]?limit|too many requests|quota|resource[ _]?(?:has been )?exhausted|exhausted your/,
  /(?:usage|session|weekly|daily|monthly|hour|spend(?:ing)?|plan)[ _]limit|(?:hit|reached) your (?:\w+ )?limit/,
  /out of (?:extra usage|credits)|credit balance/,
);

const AUTH_FAILED = anyOf(
  code(401),
  /unauthori[sz]ed|unauthenticated|authentication[ _](?:error|failed|required)|failed to authenticate/,
  /not (?:logged|signed) in|(?:run|use) \W?(?:\/|codex )login|(?:log|sign) ?in again|login (?:has )?expired/,
  /(?:invalid|incorrect|missing|no)[ _](?:x-)?api[ _-]?key|api[ _]key[ _](?:is )?(?:not valid|invalid|expired)/,
  /(?:token|credentials) (?:has |have |was |is )?(?:been )?(?:expired|revoked|could not be refreshed)/,
);

/** The vendors word these alike. They look only at what the CLI itself says, never at a reply. */
export const troubleRules: readonly BuiltInRule[] = (['status', 'notice'] as const).flatMap((where) => [
  {name: `${where}.auth-failed`, where, match: AUTH_FAILED, screen: 'auth_failed'},
  {name: `${where}.rate-limited`, where, match: RATE_LIMITED, screen: 'rate_limited'},
]);
