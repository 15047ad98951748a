/** Whether a stored time has come. One that is further off than its longest wait means that the clock was set back. */
export function isDue(at: string, longestWaitSecs: number, now: number): boolean {
  const waitMs = Date.parse(at) - now;
  return waitMs <= 0 || waitMs > longestWaitSecs * 1000;
}

export function secondsAfter(now: number, seconds: number): string {
  return new Date(now + seconds * 1000).toISOString();
}
