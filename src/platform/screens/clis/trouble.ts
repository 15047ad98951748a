import type {BuiltInRule} from '../layout.ts';

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({source}) => source).join('|'), 'i');

/** A status code, and not part of an ID, a port, a path or a larger number. */
const code = (digits: number) => new RegExp(String.raw`(?<![\w./-]|\d[,:])${digits}(?![\w/-]|[.,]\d)`);

const RATE_LIMITED = anyOf(
  code(429),
  /rate[ _-]?limit|too many requests|cooling down|quota|resource[ _]?(?:has been )?exhausted|exhausted your/,
  /(?:usage|session|weekly|daily|monthly|hour|spend(?:ing)?|plan)[ _]limit|(?:hit|reached) your (?:\w+ )?limit/,
  /out of (?:extra usage|credits)|credit balance/,
  // A busy vendor is waited out in the same way.
  code(529),
  /overloaded|server is busy|at capacity/,
);

const AUTH_FAILED = anyOf(
  code(401),
  /unauthori[sz]ed|unauthenticated|authentication[ _](?:error|failed|required)|failed to authenticate/,
  /not (?:logged|signed) in|(?:run|use) \W?(?:\/|codex )login|(?:log|sign) ?in again|login (?:has )?expired/,
  /(?:invalid|incorrect|missing|no)[ _](?:x-)?api[ _-]?key|api[ _]key[ _](?:is )?(?:not valid|invalid|expired)/,
  /(?:token|credentials) (?:has |have |was |is )?(?:been )?(?:expired|revoked|could not be refreshed)/,
);

const RETRYING = /retrying (?:in |\()\d|· retry|reconnecting\W{1,4}\d|attempt \d+(?:\/| of )\d|limit reached|· resets /;

/** A status may also hold the model's name for its task, such as "Fixing the rate limit…". */
const whileRetrying = ({source}: RegExp) => new RegExp(`^(?=.*(?:${RETRYING.source})).*(?:${source})`, 'i');

/** The vendors word these alike. They look only at what the CLI itself says, never at a reply. */
export const troubleRules: readonly BuiltInRule[] = [
  {name: 'status.auth-failed', where: 'status', match: whileRetrying(AUTH_FAILED), screen: 'auth_failed'},
  {name: 'status.rate-limited', where: 'status', match: whileRetrying(RATE_LIMITED), screen: 'rate_limited'},
  {name: 'notice.auth-failed', where: 'notice', match: AUTH_FAILED, screen: 'auth_failed'},
  {name: 'notice.rate-limited', where: 'notice', match: RATE_LIMITED, screen: 'rate_limited'},
];
