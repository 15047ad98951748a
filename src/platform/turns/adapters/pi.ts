import * as z from 'zod';
import {piVariants} from '../../runtimes/pi/variants.ts';
import {asTask, text, type Adapter} from './adapter.ts';

const {pico: runtime} = piVariants;

const rpcRecord = z.discriminatedUnion('type', [
  z.object({type: z.literal('response'), command: z.literal('prompt'), success: z.literal(false), error: text}),
  z.object({
    type: z.literal('message_end'),
    message: z.object({role: z.literal('assistant'), stopReason: text, errorMessage: text}),
  }),
  z.object({type: z.literal('agent_settled')}),
]);

/** pi in RPC mode, as for an agent with no pane, until it has settled once. */
export const pi: Adapter = {
  program: runtime.program!,
  logIn: "Run `pi auth login PROVIDER`, or set the provider's key.",
  isReadByDaemon: true,

  async plan(launch) {
    const plan = await runtime.plan({...launch, prompt: ''});
    return {...plan, input: asTask(launch.prompt), environment: {...plan.environment, CACO_PI_FIRST_PROMPT: 'yes'}};
  },

  follow({input, tool, narrator}) {
    // pi may try again after an error, so only its last reply counts.
    let lastError: string | undefined;
    tool.send({type: 'prompt', message: input});
    return {
      take(json) {
        const {data: record} = rpcRecord.safeParse(json);
        if (!record) return;
        if (record.type === 'message_end') {
          const {stopReason, errorMessage} = record.message;
          lastError = ['error', 'aborted'].includes(stopReason) ? errorMessage || stopReason : undefined;
          return;
        }
        if (record.type === 'response') narrator.fail(record.error);
        else if (lastError) narrator.fail(lastError, undefined, {isShown: true});
        tool.endInput();
      },
      interrupt: () => tool.send({type: 'abort'}),
    };
  },

  trial: {argv: ['pi', '--mode', 'rpc', '--no-session', '--no-tools']},
  isLoggedOut: async (ask) => (await ask(['--list-models'])).some((line) => line.includes('No models available')),
};
