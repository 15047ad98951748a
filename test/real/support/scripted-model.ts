import {LLMock, type ChatCompletionRequest, type ChatMessage, type FixtureResponse} from '@copilotkit/aimock';

interface ToolCall {
  name: string;
  input: object;
}

interface Question {
  question: string;
  options: string[];
}

const FAILURES = {
  429: {type: 'rate_limit_error', code: 'rate_limit_exceeded', message: 'Rate limit reached for requests.'},
  401: {
    type: 'authentication_error',
    code: 'invalid_api_key',
    message: 'Incorrect API key provided: sk-dummy0123456789.',
  },
  404: {
    type: 'not_found_error',
    code: 'model_not_found',
    message: 'The model does not exist or you do not have access to it.',
  },
};

/** What each reply of a turn says that it used. */
export const TOKENS_PER_REPLY = {input: 1200, output: 34};

/** One round of tool calls. */
interface Step {
  /** Writes a file in the working folder through the CLI's own tool. Codex ends the content with a newline. */
  write?: {file: string; content: string};
  /** Runs a shell command, or several side by side, for which the CLI asks permission. */
  run?: string | string[];
  /** Asks the user through the CLI's own question tool. Outside Plan mode, Codex has one only by its config. */
  ask?: Question;
  /** Calls a tool by its name. */
  call?: ToolCall;
}

/** One turn: its tool calls, then the answer. */
export interface Turn extends Step {
  /** Several rounds, of one call each. */
  steps?: Step[];
  /** Refuses every request of the turn with this status: a rate limit, a bad key or an unknown model. */
  fail?: keyof typeof FAILURES;
  answer: string;
}

export interface ModelRequest {
  model: string;
  /** The names of those that it was offered. */
  tools: string[];
  messages: {role: ChatMessage['role']; text: string}[];
}

export interface ScriptedModel {
  url: string;
  /** Plays a turn whenever the last user message contains `text`. Of several matches, the latest added wins. */
  when(text: string, turn: Turn): void;
  /** What the agents have sent, oldest first. The CLIs' own errands, such as naming a conversation, are left out. */
  requests: ModelRequest[];
  stop(): Promise<void>;
}

export async function startScriptedModel(): Promise<ScriptedModel> {
  const script: {text: string; turn: Turn}[] = [];
  const requests: ModelRequest[] = [];

  function respond(request: ChatCompletionRequest): FixtureResponse {
    const tools = toolsOf(request);
    if (!tools) return {content: 'Errand'};

    const messages = request.messages.map((message) => ({role: message.role, text: textOf(message)}));
    requests.push({model: request.model, tools: (request.tools ?? []).map((tool) => tool.function.name), messages});
    const {prompt, toolsUsed} = currentTurn(request.messages);
    const turn = script.findLast(({text}) => prompt.includes(text))?.turn ?? {answer: 'Nothing is scripted for that.'};
    if (turn.fail) return {status: turn.fail, error: FAILURES[turn.fail]};

    const {input, output} = TOKENS_PER_REPLY;
    const usage = {prompt_tokens: input, completion_tokens: output, input_tokens: input, output_tokens: output};
    const calls = callsOf((turn.steps ?? [turn])[toolsUsed] ?? {}, tools);
    if (calls.length === 0) return {content: turn.answer, usage};
    return {toolCalls: calls.map((call) => ({name: call.name, arguments: JSON.stringify(call.input)})), usage};
  }

  const server = new LLMock({host: '127.0.0.1', port: 0});
  server.addFixture({match: {predicate: () => true}, response: respond});
  const url = await server.start();
  return {url, requests, when: (text, turn) => void script.push({text, turn}), stop: () => server.stop()};
}

function callsOf({write, run, ask, call}: Step, tools: Tools): ToolCall[] {
  if (write) return [tools.write(write.file, write.content)];
  if (run) return [run].flat().map(tools.run);
  if (ask) return [tools.ask(ask)];
  return call ? [call] : [];
}

/** The CLIs add user messages of their own around the typed one, and around tool results. */
function currentTurn(messages: ChatMessage[]): {prompt: string; toolsUsed: number} {
  const typed = (message: ChatMessage) =>
    message.role === 'user'
      ? textOf(message)
          .replace(/<system-reminder>.*?<\/system-reminder>/gs, '')
          .trim()
      : '';
  const start = messages.findLastIndex(typed);
  const prompt = start < 0 ? '' : typed(messages[start]!);
  return {prompt, toolsUsed: messages.slice(start).filter(({role}) => role === 'tool').length};
}

function textOf({content}: ChatMessage): string {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');
}

interface Tools {
  write(file: string, content: string): ToolCall;
  run(command: string): ToolCall;
  ask(question: Question): ToolCall;
}

function described({question, options}: Question) {
  return {question, header: 'Question', options: options.map((label) => ({label, description: 'An option'}))};
}

/** Keyed by the name of the shell tool, which tells the CLIs apart. */
const toolsByShell: Record<string, Tools> = {
  Bash: {
    write: (file, content) => ({name: 'Write', input: {file_path: file, content}}),
    run: (command) => ({name: 'Bash', input: {command}}),
    ask: (question) => ({name: 'AskUserQuestion', input: {questions: [{...described(question), multiSelect: false}]}}),
  },
  exec_command: {
    // aimock cannot send Codex's free-form patch tool, but Codex treats this command as a call of it.
    write(file, content) {
      const lines = content.replace(/\n$/, '').replace(/^/gm, '+');
      const patch = `*** Begin Patch\n*** Add File: ${file}\n${lines}\n*** End Patch`;
      return {name: 'exec_command', input: {cmd: `apply_patch <<'PATCH'\n${patch}\nPATCH`}};
    },
    run: (cmd) => ({
      name: 'exec_command',
      input: {cmd, sandbox_permissions: 'require_escalated', justification: 'Run this outside the sandbox?'},
    }),
    ask: (question) => ({name: 'request_user_input', input: {questions: [{id: 'first', ...described(question)}]}}),
  },
  bash: {
    write: (path, content) => ({name: 'write', input: {path, content}}),
    run: (command) => ({name: 'bash', input: {command}}),
    ask: (question) => ({name: 'ask_user', input: question}),
  },
  run_shell_command: {
    write: (file, content) => ({name: 'write_file', input: {file_path: file, content}}),
    run: (command) => ({name: 'run_shell_command', input: {command}}),
    ask: (question) => ({name: 'ask_user', input: {questions: [{...described(question), type: 'choice'}]}}),
  },
};

/** A profile may take the shell away, and leave the tool that reads. */
const SHELL_BESIDE: Record<string, string> = {Read: 'Bash', read: 'bash'};

function toolsOf(request: ChatCompletionRequest): Tools | undefined {
  return request.tools?.map(({function: {name}}) => toolsByShell[SHELL_BESIDE[name] ?? name]).find(Boolean);
}
