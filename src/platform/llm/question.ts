export interface Question {
  system: string;
  prompt: string;
  /** The JSON Schema of the reply, which is an object. */
  schema: Record<string, unknown>;
  signal: AbortSignal;
  /** The calling client's. */
  environment: Readonly<Record<string, string | undefined>>;
  stateFolder: string;
}

/** The system text as it is sent. Some servers take a schema and ignore it, so the model is told it in words too. */
export function systemText({system, schema}: Pick<Question, 'system' | 'schema'>): string {
  return `${system}\n\nReply with one JSON object and nothing else. Its JSON Schema is:\n${JSON.stringify(schema)}`;
}
