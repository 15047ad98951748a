import * as z from 'zod';
import {hasFlag} from '../../runtimes/arguments.ts';
import {jsonOf} from '../events.ts';
import {asTask, text, withInstructions, type Adapter} from './adapter.ts';

const event = z.object({
  ...{type: text, contentType: text, text, toolCallId: text, toolName: text, error: text},
  ...{input: z.unknown().optional(), output: z.unknown().optional()},
});
const streamRecord = z.discriminatedUnion('type', [
  z.object({type: z.literal('agent_event'), event}),
  z.object({type: z.literal('run_result'), finishReason: text}),
]);
const complaint = z.object({type: z.literal('error'), message: z.string()});

export const cline: Adapter = {
  program: {name: 'cline', install: 'npm install -g cline'},
  logIn: 'Run `cline auth`.',

  plan(launch) {
    const {args, model} = launch;
    const argv = ['cline', '--json'];
    // Unless told otherwise, Cline approves everything.
    if (!hasFlag(args, '--auto-approve')) argv.push('--auto-approve', String(launch.permissions === 'bypass'));
    if (model && !hasFlag(args, '--model', '-m')) argv.push(`--model=${model}`);
    return Promise.resolve({argv: [...argv, ...args], input: asTask(withInstructions(launch))});
  },

  follow({input, tool, narrator}) {
    let lastError = '';
    let finishReason = '';

    function takeEvent({type, contentType, toolCallId: id, ...rest}: z.infer<typeof event>): void {
      if (type === 'content_start' && contentType === 'tool')
        return narrator.callStarted(id, rest.toolName, rest.input);
      if (type !== 'content_end') return;
      if (contentType === 'text') return narrator.say('reply', rest.text);
      const output = typeof rest.output === 'string' ? rest.output : JSON.stringify(rest.output ?? '');
      if (contentType === 'tool') narrator.callEnded(id, rest.error || output, rest.error !== '');
    }

    tool.endInput(input);
    return {
      take(json) {
        const {data: record} = streamRecord.safeParse(json);
        if (record?.type === 'agent_event') takeEvent(record.event);
        else if (record) finishReason = record.finishReason;
      },
      takeComplaint(line) {
        const {data} = complaint.safeParse(jsonOf(line));
        if (data) lastError = data.message;
        return false;
      },
      end() {
        if (finishReason === 'completed' || !(lastError || finishReason)) return;
        narrator.fail(lastError || `Cline ended its turn as ${finishReason}`);
      },
    };
  },

  trial: {argv: ['cline', '--json', '--auto-approve', 'false']},
};
