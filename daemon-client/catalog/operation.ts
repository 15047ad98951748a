import type * as z from 'zod';

/** A flag that names a file. The command reads it, and sends its text as the input `into`. */
export interface FileFlag {
  flag: string;
  into: string;
  maxBytes: number;
  description: string;
}

export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  summary: string;
  /** More for `--help` and the reference. */
  details?: string;
  /** Schemas are built on use, so that one command does not pay for the whole catalog. */
  input: () => Input;
  output: () => Output;
  /** Below `/api/v1`. An operation that runs in the client has none. */
  route?: `${'GET' | 'POST' | 'DELETE'} /${string}`;
  /** `self` is the operator, or the agent that the operation names. */
  callers: 'operator' | 'self' | 'anyone';
  runsOn: 'client' | 'node' | 'agent_node' | 'project_home';
  destructive?: true;
  /** For a request that may be larger than the usual 2 MiB. */
  maxBodyBytes?: number;
  /** The operation's name, with spaces for dots, is its command. `false` means that it has none. */
  command?: false | {positional?: string[]; agentFlags?: string[]; afterDashes?: string; file?: FileFlag};
  /** A repeat does no harm and is not worth remembering, so request IDs are ignored. */
  repeatable?: true;
}

export function operation<Input extends z.ZodObject, Output extends z.ZodType, const Place extends Operation['runsOn']>(
  declaration: Operation<Input, Output> & {runsOn: Place},
): Operation<Input, Output> & {runsOn: Place} {
  return declaration;
}
