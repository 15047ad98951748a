import * as z from 'zod';
import {gemini as runtime} from '../../runtimes/gemini/index.ts';
import {text, untrusted, type Adapter} from './adapter.ts';

const STREAM = '--output-format=stream-json';
const FIRST_PROMPT = '--prompt-interactive=';

/** Advice on a terminal that it does not have, and the stack that it prints with every error of the API. */
const NOISE = /^Warning: .*color.*terminal|^ +at |^ +(status|code): \d+$|^\}$/;

const error = z.object({message: text}).catch({message: ''});
const streamRecord = z.discriminatedUnion('type', [
  z.object({type: z.literal('message'), role: z.literal('assistant'), content: text}),
  z.object({type: z.literal('tool_use'), tool_id: text, tool_name: text, parameters: z.unknown().optional()}),
  z.object({type: z.literal('tool_result'), tool_id: text, status: text, output: text, error}),
  z.object({type: z.literal('error'), message: text}),
  z.object({type: z.literal('result'), status: text, error}),
]);

export const gemini: Adapter = {
  program: runtime.program!,
  logIn: 'Run `gemini` and sign in, or set GEMINI_API_KEY.',
  exitCodes: {41: 'auth_failed'},

  async plan(launch) {
    const {laterPrompt, ...plan} = await runtime.plan(launch);
    if (plan.environment?.GEMINI_CLI_TRUST_WORKSPACE === 'false') throw untrusted('Gemini CLI');
    const first = plan.argv.findLast((arg) => arg.startsWith(FIRST_PROMPT));
    const input = laterPrompt ?? first?.slice(FIRST_PROMPT.length) ?? '';
    return {...plan, argv: [...plan.argv.filter((arg) => arg !== first), STREAM], input};
  },

  follow({input, tool, narrator}) {
    let reply = '';
    let lastError = '';
    function endReply(): void {
      narrator.say('reply', reply);
      reply = '';
    }

    tool.endInput(input);
    return {
      take(json) {
        const {data: record} = streamRecord.safeParse(json);
        if (!record) return;
        if (record.type === 'message') return void (reply += record.content);
        endReply();
        switch (record.type) {
          case 'tool_use':
            return narrator.callStarted(record.tool_id, record.tool_name, record.parameters);
          case 'tool_result':
            return narrator.callEnded(record.tool_id, record.error.message || record.output, record.status === 'error');
          case 'error':
            return narrator.say('notice', (lastError = record.message));
          case 'result':
            if (record.status !== 'success') narrator.fail(record.error.message || lastError || 'Gemini CLI failed');
        }
      },
      takeComplaint: (line) => NOISE.test(line),
      end: endReply,
    };
  },

  trial: {argv: ['gemini', STREAM, '--skip-trust', '--approval-mode=default']},
};
