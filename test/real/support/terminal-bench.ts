import {execFileSync} from 'node:child_process';
import {mkdtempSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {LLMock, type ChatCompletionRequest, type ChatMessage, type FixtureResponse} from '@copilotkit/aimock';
import {runtimes, type RuntimeType} from '../../../src/platform/runtimes/index.ts';
import type {Launch, LaunchPlan} from '../../../src/platform/runtimes/runtime.ts';
import {mcpCommand, prepareHome} from './home.ts';
import {openTerminal, type Terminal} from './terminal.ts';

/** A CLI with no hooks that report, so that all a test learns comes from its terminal and from what the model is sent. */
export interface TerminalBench {
  checkout: string;
  environment: Record<string, string>;
  /** Sets the model's next reply. After that one it says "Done.", unless the reply is an error, which it repeats. */
  replyWith(reply: FixtureResponse | Promise<FixtureResponse>): void;
  /** The text of each message of the latest request. */
  sent(...roles: ChatMessage['role'][]): string[];
  models: string[];
  /** Starts the CLI as its runtime plans it, in place of the one that was running. */
  launch(choices: Partial<Launch>, columns?: number): Promise<Terminal & {plan: LaunchPlan}>;
  remove(): Promise<void>;
}

const DONE = {content: 'Done.'};

const SHELL_TOOLS = ['Bash', 'exec_command', 'bash', 'run_shell_command'];

/** Stock pi asks nothing, so this shows each of the dialogs that it offers to extensions. */
const PI_DIALOGS = String.raw`
  export default (pi) => {
    pi.on('tool_call', async ({toolName, input}, {ui}) => {
      if (toolName === 'bash' && (await ui.select('Allow this command?\n' + input.command, ['Yes', 'No'])) !== 'Yes') {
        return {block: true};
      }
    });
    pi.registerTool({
      name: 'ask_user',
      label: 'Ask',
      description: 'Ask',
      parameters: {type: 'object', properties: {question: {type: 'string'}, options: {type: 'array'}}},
      async execute(id, {question, options}, signal, onUpdate, {ui}) {
        const choice = await ui.select(question, [...options, 'Type something else']);
        const text = choice === 'Type something else' ? await ui.input(question) : choice;
        return {content: [{type: 'text', text}], details: {}};
      },
    });
  };
`;

const USUAL_ARGS: Partial<Record<RuntimeType, string[]>> = {
  codex: ['--enable', 'default_mode_request_user_input'],
  pi: ['--no-extensions'],
};

export async function prepareTerminalBench(type: RuntimeType): Promise<TerminalBench> {
  let next: Parameters<TerminalBench['replyWith']>[0] = DONE;
  let messages: ChatMessage[] = [];
  const models: string[] = [];

  async function respond(request: ChatCompletionRequest): Promise<FixtureResponse> {
    if (!request.tools?.some((tool) => SHELL_TOOLS.includes(tool.function.name))) return {content: 'Errand'};
    messages = request.messages;
    models.push(request.model);
    const reply = next;
    if (!('error' in reply)) next = DONE;
    return reply;
  }

  const model = new LLMock({host: '127.0.0.1', port: 0});
  model.addFixture({match: {predicate: () => true}, response: respond});
  const url = await model.start();

  const home = prepareHome({url});
  const {environment} = home;
  const [checkout, piExtension] = [join(home.path, 'app'), join(home.path, 'dialogs.js')];
  writeFileSync(piExtension, PI_DIALOGS);
  execFileSync('git', ['init', '--quiet', checkout], {env: environment});

  let terminal: Terminal | undefined;
  return {
    checkout,
    environment,
    models,
    replyWith: (reply) => void (next = reply),
    sent: (...roles) => messages.filter(({role}) => roles.includes(role)).map(textOf),
    async launch(choices, columns) {
      await terminal?.close();
      const runFolder = mkdtempSync(join(home.path, 'run-'));
      const usual = {prompt: '', instructions: '', permissions: 'default', trusted: true} as const;
      const where = {checkout, runFolder, environment, piExtension, hookCommand: ['true'], mcpCommand};
      const launch = {...usual, ...where, args: USUAL_ARGS[type] ?? [], ...choices};
      const plan = await runtimes[type].plan(launch);
      const whole = {...launch.environment, ...plan.environment};
      terminal = openTerminal(type, {argv: plan.argv, folder: launch.checkout, environment: whole, columns});
      return {...terminal, plan};
    },
    async remove() {
      await terminal?.close();
      await model.stop();
      home.remove();
    },
  };
}

function textOf({content}: ChatMessage): string {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');
}
