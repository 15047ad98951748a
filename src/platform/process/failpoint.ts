/** Each lies between an intent, an act and a result, where a daemon that dies leaves the next one something to finish. */
export const failpoints = [
  ...(['spawn.stored', 'spawn.cloned', 'spawn.prepared', 'spawn.launched'] as const),
  ...(['stop.stored', 'stop.signalled', 'stop.kept', 'discard.stored', 'discard.signalled', 'discard.kept'] as const),
  ...(['message.stored', 'message.prepared', 'message.marked', 'message.begun', 'message.received'] as const),
  ...(['landing.stored', 'landing.checked', 'landing.marked', 'landing.published', 'landing.recorded'] as const),
  ...(['claim.stored', 'suggestion.claimed', 'suggestion.launched', 'suggestion.closed'] as const),
  ...(['budget.asked', 'broker.launched'] as const),
];

const armed = process.env.CACO_FAILPOINT;

/** Does nothing, unless the daemon was started with this name in `CACO_FAILPOINT`. It then dies as if by `kill -9`. */
export function failpoint(name: (typeof failpoints)[number]): void {
  if (name === armed) process.kill(process.pid, 'SIGKILL');
}
