const kindsOf = <Subject extends string, Event extends string>(subject: Subject, events: readonly Event[]) =>
  events.map((event) => `${subject}.${event}` as const);

/** Every kind of event that the feed can hold, so that a misspelt one in the config is found. */
export const feedKinds = [
  ...kindsOf('agent', ['created', 'idle', 'note', 'rebased', 'rebuilt', 'pruned', 'refreshed', 'warning', 'denied']),
  ...kindsOf('agent', ['recreated', 'rewound', 'handed_off', 'captured', 'imported']),
  ...kindsOf('agent', ['pending', 'starting', 'running', 'waiting', 'stale', 'dormant', 'paused', 'recovering']),
  ...kindsOf('agent', ['retrying', 'blocked', 'completed', 'failed', 'stopped', 'discarded']),
  ...kindsOf('agent', ['healthy', 'frozen', 'rate_limited', 'auth_failed', 'stuck_on_prompt', 'merge_conflict']),
  ...kindsOf('agent', ['child_exited', 'child_zombie']),
  ...kindsOf('bead', ['created', 'imported', 'updated', 'claimed', 'released', 'moved', 'closed', 'unblocked', 'note']),
  ...kindsOf('choice', ['opened', 'answered']),
  ...kindsOf('config', ['reloaded', 'rejected']),
  ...kindsOf('conflict', ['found', 'cleared']),
  ...kindsOf('daemon', ['started']),
  ...kindsOf('fork', ['opened', 'asking', 'closed']),
  ...kindsOf('friend', ['ready', 'failed']),
  ...kindsOf('heartbeat', ['on', 'off']),
  ...kindsOf('herd', ['done', 'blocked', 'no_result', 'failed', 'timeout', 'rescue', 'tampered', 'taken', 'opened']),
  ...kindsOf('hook', ['fired', 'failed']),
  ...kindsOf('landing', ['awaiting_approval', 'queued', 'landed', 'recorded', 'skipped', 'rejected', 'cancelled']),
  ...kindsOf('landing', ['pr_open', 'pr_changed']),
  ...kindsOf('machine', ['admitted', 'failed', 'kept', 'destroyed']),
  ...kindsOf('message', ['delivered', 'unconfirmed', 'undelivered']),
  ...kindsOf('mission', ['on', 'off', 'stopped', 'note', 'archived']),
  ...kindsOf('node', ['joined', 'left', 'unreachable', 'reachable', 'drained', 'resumed']),
  ...kindsOf('notify', ['failed']),
  ...kindsOf('persistent', ['refused']),
  ...kindsOf('project', ['added', 'moved', 'removed', 'trust']),
  ...kindsOf('provider', ['limited', 'lifting', 'holding', 'recovered']),
  ...kindsOf('remediation', ['observe', 'notify', 'nudge', 'dismiss', 'pause_resume', 'ask_restart']),
  ...kindsOf('role', ['sent', 'woken', 'refused']),
  ...kindsOf('rule', ['added', 'revoked', 'used']),
  ...kindsOf('stand', ['queued', 'preparing', 'ready', 'released', 'failed', 'expired', 'cancelled', 'down', 'up']),
  ...kindsOf('suggest', ['created', 'running', 'succeeded', 'failed', 'cancelled', 'interrupted', 'denied']),
  ...kindsOf('turn', ['pending', 'started', 'done', 'interrupted', 'retry', 'escalated', 'refused']),
  ...kindsOf('worker', ['done', 'paused', 'failed', 'stopped']),
];

export type FeedKind = (typeof feedKinds)[number];
