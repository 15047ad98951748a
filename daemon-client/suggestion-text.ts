import type {Suggestion} from './records/suggestion.ts';

export type Standing = 'invalid' | 'denied' | 'dismissed' | 'ready' | NonNullable<Suggestion['last_run_status']>;

/** An item's state, in one word. */
export function standingOf(item: Suggestion): Standing {
  if (item.last_run_status === 'running') return 'running';
  if (item.dismissed) return 'dismissed';
  if (item.last_run_status) return item.last_run_status;
  if (item.denied) return 'denied';
  return item.parse_valid === false ? 'invalid' : 'ready';
}

export function whyNotRunnable(item: Suggestion): string | undefined {
  if (item.denied) return `denied: ${item.denied}`;
  if (item.parse_valid === false) return `invalid: ${item.parse_error}`;
  if (item.last_run_status === 'running') return 'it is running';
  return item.run_count > 0 && !item.allow_multiple_runs ? 'it has run, and runs only once' : undefined;
}
