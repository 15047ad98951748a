/** What one request to a model used, or a cost that the CLI reported by itself. */
export interface UsageEntry {
  /** Unique within one agent's conversations. A later entry replaces an earlier one with the same key. */
  key: string;
  at: string;
  model: string;
  /** Input tokens that were neither read from the cache nor written to it. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** In US dollars. It is null where the CLI does not say, or says 0 only because it knows no price. */
  cost: number | null;
}

export interface UsageReading {
  entries: UsageEntry[];
  /** How full the conversation is, if these lines say. */
  context?: {tokens: number; window: number | null};
  /** Text to store and to pass to the next reading of the same file, which goes on from there. */
  cursor: string;
  /** A reading is bounded, and this one stopped before the end. */
  hasMore: boolean;
}
