/** The little of pi's extension API that is used here, declared so that Caco need not depend on pi. */
export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  registerTool<Input>(tool: Tool<Input>): void;
  registerMcpServer?(name: string, config: object): void;
  registerCommand(name: string, command: {description: string; handler: CommandHandler}): void;
  registerShortcut(keys: string, shortcut: {description: string; handler: (context: Context) => unknown}): void;
  registerFlag(name: string, flag: {description: string; type: 'boolean'}): void;
  getFlag(name: string): unknown;
  /** Those of extensions, prompt templates and skills. */
  getCommands(): {name: string}[];
  /** The names of those that the model is told of. */
  getActiveTools(): string[];
  setActiveTools(names: string[]): void;
  sendUserMessage(text: string, options: {deliverAs: 'followUp' | 'steer'; expandPromptTemplates?: true}): void;
  /** Adds to the session something that is never sent to the model. */
  appendEntry(type: string, data: object): void;
}

type CommandHandler = (args: string, context: Context) => Promise<void>;

export interface Message {
  role: string;
  content?: string | {type: string; text?: string}[];
}

export interface Events {
  session_start: {reason: string};
  resources_discover: unknown;
  session_shutdown: unknown;
  input: {text: string};
  before_agent_start: {
    /** A handler may change these. pi sends the model only the sections that differ from the turn before. */
    systemPromptOptions?: {selectedTools: string[]; hiddenTools?: string[]; sections: Record<string, string>};
  };
  context: {messages: Message[]};
  agent_start: unknown;
  agent_settled: unknown;
  turn_start: unknown;
  after_provider_response: {status: number};
  message_end: {message: {role: string; stopReason?: string; errorMessage?: string}};
  tool_call: {toolName: string; input: Record<string, unknown>};
  tool_execution_end: unknown;
  ui_prompt_start: {title?: string};
  ui_prompt_end: unknown;
}

export interface Context {
  cwd: string;
  mode?: string;
  model?: {provider: string; id: string};
  /** Aborts when the turn is interrupted. */
  signal?: AbortSignal;
  isIdle(): boolean;
  /** Interrupts the turn. */
  abort(): void;
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getEntries(): {customType?: string}[];
  };
  ui: {
    notify(text: string, type: 'info' | 'error'): void;
    setStatus(key: string, text: string | undefined): void;
    /** A dialog gives undefined if it is cancelled, or if pi has nobody to show it to. */
    select(title: string, options: string[], settings?: DialogSettings): Promise<string | undefined>;
    input(title: string, placeholder?: string, settings?: DialogSettings): Promise<string | undefined>;
    editor(title: string, text: string): Promise<string | undefined>;
    /** Draws above the editor. */
    setWidget(key: string, make: (screen: Screen, theme: Theme) => Component): void;
    /** Draws in the editor's place, and takes the keys until `done` is called. */
    custom<Result>(
      make: (screen: Screen, theme: Theme, keys: Keys, done: (result: Result) => void) => Component,
    ): Promise<Result>;
    onTerminalInput(handler: (bytes: string) => {consume: true} | undefined): () => void;
  };
}

export interface Screen {
  terminal: {rows: number};
  requestRender(whole?: boolean): void;
  /** These lend the terminal to another program, and take it back. */
  stop(): void;
  start(): void;
  /** Only the editor completes what is typed. */
  getFocusedComponent?(): {isShowingAutocomplete?: () => boolean} | null;
}

export type Tone = 'accent' | 'muted' | 'success' | 'warning' | 'error' | 'text';

export interface Theme {
  fg(tone: Tone, text: string): string;
}

export interface Keys {
  matches(
    bytes: string,
    binding: `tui.select.${'up' | 'down' | 'pageUp' | 'pageDown' | 'confirm' | 'cancel'}`,
  ): boolean;
}

export interface Component {
  /** A line that is wider than this ends pi. */
  render(width: number): string[];
  handleInput?(bytes: string): void;
  invalidate(): void;
  dispose?(): void;
}

interface DialogSettings {
  signal?: AbortSignal;
  blockedKind?: 'permission' | 'question';
}

export interface Tool<Input> {
  name: string;
  label: string;
  description: string;
  /** A JSON schema, against which pi checks the input. */
  parameters: object;
  execute(
    id: string,
    input: Input,
    signal: AbortSignal | undefined,
    onUpdate: unknown,
    context: Context,
  ): Promise<ToolResult>;
}

interface ToolResult {
  content: {type: 'text'; text: string}[];
  details: object;
  /** Ends the turn, with no further request to the model. */
  terminate?: boolean;
}
