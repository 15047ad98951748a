import {execFile} from 'node:child_process';
import * as z from 'zod';
import {hasFlag} from '../../runtimes/arguments.ts';
import type {Environment} from '../../runtimes/runtime.ts';
import {asTask, content, text, untrusted, withInstructions, type Adapter} from './adapter.ts';

const PRINT = ['cursor-agent', '--print', '--output-format', 'stream-json'];
const SCOPE = ['--user', '--slice=cursor.slice', '--scope', '--quiet'];
const SCOPE_TRIAL_MS = 3000;

const call = z.object({
  ...{name: text, args: z.unknown().optional(), arguments: z.unknown().optional()},
  result: z.record(z.string(), z.unknown()).catch({}),
});
const streamRecord = z.discriminatedUnion('type', [
  z.object({type: z.literal('assistant'), message: z.object({content})}),
  z.object({type: z.literal('tool_call'), subtype: text, call_id: text, tool_call: z.record(z.string(), z.unknown())}),
  z.object({type: z.literal('result'), is_error: z.literal(true), result: text}),
]);

export const cursor: Adapter = {
  program: {name: 'cursor-agent', install: 'curl https://cursor.com/install -fsS | bash'},
  logIn: 'Run `cursor-agent login`, or set CURSOR_API_KEY.',

  async plan(launch) {
    const {args, model, environment} = launch;
    if (!launch.trusted && !hasFlag(args, '--trust')) throw untrusted('Cursor');
    const argv = [...((await hasScopes(environment)) ? ['systemd-run', ...SCOPE] : []), ...PRINT];
    if (!hasFlag(args, '--trust')) argv.push('--trust');
    if (model && !hasFlag(args, '--model')) argv.push(`--model=${model}`);
    if (launch.permissions === 'bypass') argv.push('--yolo', '--approve-mcps');
    return {argv: [...argv, ...args], input: asTask(withInstructions(launch))};
  },

  follow({input, tool, narrator}) {
    tool.endInput(input);
    return {
      take(json) {
        const {data: record} = streamRecord.safeParse(json);
        if (record?.type === 'assistant') return narrator.say('reply', record.message.content);
        if (record?.type === 'result') return void narrator.fail(record.result || 'Cursor failed');
        if (!record) return;

        // The call is under a key such as `readToolCall`, and its result under `success` or another word.
        const [key = '', given] =
          Object.entries(record.tool_call).find(([name]) => /ToolCall$|^function$/.test(name)) ?? [];
        const {name, args, arguments: written, result} = call.safeParse(given).data ?? call.parse({});
        if (record.subtype === 'started') {
          return narrator.callStarted(record.call_id, name || key.replace(/ToolCall$/, ''), args ?? written);
        }
        narrator.callEnded(record.call_id, JSON.stringify(result.success ?? result), !('success' in result));
      },
    };
  },

  trial: {argv: [...PRINT, '--trust', '--mode=ask']},
  isLoggedOut: async (ask, {CURSOR_API_KEY: key}) =>
    !key && (await ask(['status'])).some((line) => /not (logged in|authenticated)/i.test(line)),
};

/** Having `systemd-run` is not enough: a container or an SSH session may have no user manager. */
function hasScopes(env: Environment): Promise<boolean> {
  return new Promise((resolve) => {
    const options = {env, timeout: SCOPE_TRIAL_MS, killSignal: 'SIGKILL'} as const;
    execFile('systemd-run', [...SCOPE, 'true'], options, (error) => resolve(!error));
  });
}
