import {LLMock, type ChatCompletionRequest, type ChatMessage, type FixtureResponse} from '@copilotkit/aimock';

interface ToolCall {
  name: string;
  input: object;
}

/** One turn: at most one use of a tool, then the answer. */
export interface Turn {
  /** Writes a file in the working folder through the CLI's own tool. Codex ends the content with a newline. */
  write?: {file: string; content: string};
  /** Runs a shell command, for which the CLI asks permission. */
  run?: string;
  /** Calls a tool that only one CLI has. */
  call?: ToolCall;
  answer: string;
}

export interface ModelRequest {
  model: string;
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
    requests.push({model: request.model, messages});
    const {prompt, usedTool} = currentTurn(request.messages);
    const turn = script.findLast(({text}) => prompt.includes(text))?.turn ?? {answer: 'Nothing is scripted for that.'};
    const call = turn.write
      ? tools.write(turn.write.file, turn.write.content)
      : turn.run
        ? tools.run(turn.run)
        : turn.call;
    if (!call || usedTool) return {content: turn.answer};
    return {toolCalls: [{name: call.name, arguments: JSON.stringify(call.input)}]};
  }

  const server = new LLMock({host: '127.0.0.1', port: 0});
  server.addFixture({match: {predicate: () => true}, response: respond});
  const url = await server.start();
  return {url, requests, when: (text, turn) => void script.push({text, turn}), stop: () => server.stop()};
}

/** The CLIs add user messages of their own around the typed one, and around tool results. */
function currentTurn(messages: ChatMessage[]): {prompt: string; usedTool: boolean} {
  const typed = (message: ChatMessage) =>
    message.role === 'user'
      ? textOf(message)
          .replace(/<system-reminder>.*?<\/system-reminder>/gs, '')
          .trim()
      : '';
  const start = messages.findLastIndex(typed);
  const prompt = start < 0 ? '' : typed(messages[start]!);
  return {prompt, usedTool: messages.slice(start).some(({role}) => role === 'tool')};
}

function textOf({content}: ChatMessage): string {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');
}

interface Tools {
  write(file: string, content: string): ToolCall;
  run(command: string): ToolCall;
}

/** Keyed by the name of the shell tool, which tells the CLIs apart. */
const toolsByShell: Record<string, Tools> = {
  Bash: {
    write: (file, content) => ({name: 'Write', input: {file_path: file, content}}),
    run: (command) => ({name: 'Bash', input: {command}}),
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
  },
  bash: {
    write: (path, content) => ({name: 'write', input: {path, content}}),
    run: (command) => ({name: 'bash', input: {command}}),
  },
};

function toolsOf(request: ChatCompletionRequest): Tools | undefined {
  return request.tools?.map((tool) => toolsByShell[tool.function.name]).find(Boolean);
}
