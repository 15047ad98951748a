import type {SavedTraits, Traits} from './traits/traits.ts';

export type Environment = Readonly<Record<string, string>>;

export type Activity = 'working' | 'idle' | 'asking';

/** An agent CLI's own record of what was said, by which it can be reopened. */
export interface Conversation {
  id: string;
  /** The transcript's path, where the CLI has reported one. */
  transcript?: string;
}

/** All that a runtime needs to start its CLI once. */
export interface Launch {
  /** The agent's git checkout, which is the working folder. */
  checkout: string;
  /** An existing private folder for this run's generated files. It is outside the checkout. */
  runFolder: string;
  environment: Environment;
  /** The first prompt. It is text: it must never become a flag, a slash command or a shell escape. */
  prompt: string;
  /** The profile's prompt, added to the CLI's own system prompt. May be empty. */
  instructions: string;
  /** `conversation` may have begun under other instructions. */
  revised?: boolean;
  model?: string;
  /** `bypass` switches off the CLI's approvals and sandbox. */
  permissions: 'default' | 'bypass';
  /** The profile's tools, MCP servers, hooks and so on, if it has any. */
  traits?: SavedTraits | undefined;
  /** The lower-case name of each profile that the agent's is made of, in order. */
  mixins?: readonly string[] | undefined;
  /** The operator has trusted the project, so the CLI need not ask about the folder. */
  trusted: boolean;
  /** The shell text of a `command` agent. */
  command?: string;
  /** The operator's own arguments for the CLI. */
  args: readonly string[];
  /** The conversation to reopen. Without one, a new one starts. */
  conversation?: Conversation;
  /** Goes on in a copy of `conversation`, and leaves that as it is. */
  fork?: boolean;
  /** A program and its arguments that pass the JSON on their standard input to the daemon. */
  hookCommand: readonly string[];
  /** The program and arguments of Caco's MCP server. */
  mcpCommand: readonly [string, ...string[]];
  /** The path of Caco's bundled extension for pi. */
  piExtension: string;
}

export interface LaunchPlan {
  /** The program, looked up on the agent's PATH, and its arguments. */
  argv: string[];
  /** Variables to add to the agent's environment. */
  environment?: Environment;
  /** A command that gets the CLI's packages ready. The CLI starts even if that fails. */
  preInstall?: string[];
  /** The conversation, where the CLI lets its caller choose the ID. */
  conversation?: Conversation;
  /** The first prompt, where the CLI cannot take it at this launch. It is sent as a message. */
  laterPrompt?: string;
  /** Something that the operator should know, although the launch can go ahead. */
  warning?: string;
}

/** What a CLI is about to show a dialog for. Its text is whole, and exactly as the agent gave it. */
export type Request =
  /** `subject` is the command, path, patch or arguments. It `isCommand` only if it is all the shell text that would run. */
  | {kind: 'permission'; tool: string; subject: string; isCommand: boolean}
  | {kind: 'question'; subject: string; options: string[]};

/** A request to the model that failed for a reason that Caco acts on. */
export interface Trouble {
  kind: 'rate_limited' | 'auth_failed' | 'model_unavailable';
  /** One short line, with no key in it. */
  detail: string;
}

/** What one hook call says about an agent. */
export interface Report {
  /** The hook's name, as evidence. */
  event?: string;
  request?: Request;
  trouble?: Trouble;
  /** The model has just answered, so any earlier trouble is over. */
  modelAnswered?: true;
  /** The start of a prompt that the CLI has just taken. */
  prompt?: string;
  /** At the end of a turn: how many of its tasks go on in the background. */
  background?: number;
  /** How many tokens the model's context can hold. */
  contextWindow?: number;
  activity?: Activity;
  /** With `asking`: what for, in a few words, such as "permission to run `npm test`". */
  question?: string;
  conversation?: Conversation;
}

export interface Runtime {
  /** The name that people know it by. */
  title: string;
  /** Set for another way to run that type's CLI. */
  variantOf?: 'pi';
  /** Absent for a runtime that needs nothing installed. */
  program?: {name: string; install: string};
  /** Variables by which this CLI marks its own child processes. No agent inherits them. */
  childMarkers: readonly string[];
  /** Rejects, with a message for the operator, if their arguments cannot be honoured. */
  plan(launch: Launch): Promise<LaunchPlan>;
  /** The parts of a profile that this CLI cannot be held to, each line with its reason. */
  unenforced(traits: Traits, args: readonly string[]): string[];
  /** Whether the CLI could still reopen this conversation. */
  canReopen(conversation: Conversation, where: Pick<Launch, 'checkout' | 'environment'>): Promise<boolean>;
  /** Reads a hook's payload. One that is malformed or says nothing of interest gives an empty report. */
  readReport(payload: unknown): Report;
}
