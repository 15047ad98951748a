/** The little of pi's extension API that is used here, declared so that Caco need not depend on pi. */
export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  registerTool<Input>(tool: Tool<Input>): void;
  registerMcpServer?(name: string, config: object): void;
  registerCommand(name: string, command: {description: string; handler: CommandHandler}): void;
  /** Those of extensions, prompt templates and skills. */
  getCommands(): {name: string}[];
  sendUserMessage(text: string, options: {deliverAs: 'followUp' | 'steer'; expandPromptTemplates?: true}): void;
  /** Adds to the session something that is never sent to the model. */
  appendEntry(type: string, data: object): void;
}

type CommandHandler = (args: string, context: Context) => Promise<void>;

export interface Events {
  session_start: {reason: string};
  session_shutdown: unknown;
  input: {text: string};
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
  /** Aborts when the turn is interrupted. */
  signal?: AbortSignal;
  isIdle(): boolean;
  sessionManager: {getSessionId(): string; getSessionFile(): string | undefined};
  ui: {
    notify(text: string, type: 'info' | 'error'): void;
    setStatus(key: string, text: string): void;
    /** A dialog gives undefined if it is cancelled, or if pi has nobody to show it to. */
    select(title: string, options: string[], settings?: DialogSettings): Promise<string | undefined>;
    input(title: string, placeholder?: string, settings?: DialogSettings): Promise<string | undefined>;
  };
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
  execute(id: string, input: Input, signal: unknown, onUpdate: unknown, context: Context): Promise<ToolResult>;
}

interface ToolResult {
  content: {type: 'text'; text: string}[];
  details: object;
}
