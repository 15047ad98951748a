/** How long each agent has had nothing to do, as far as this daemon has seen. */
export class Rests {
  readonly #since = new Map<string, number>();

  /** In milliseconds, or nothing while it is not resting. */
  measure(id: string, isResting: boolean): number | undefined {
    if (!isResting) return void this.#since.delete(id);
    const since = this.#since.get(id) ?? performance.now();
    this.#since.set(id, since);
    return performance.now() - since;
  }
}
