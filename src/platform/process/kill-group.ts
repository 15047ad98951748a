/** Kills a detached child and its process group. It never throws, since deadlines call it from a timer. */
export function killGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, 'SIGKILL');
  } catch {
    // It has just ended, or it has become another user's.
  }
}
