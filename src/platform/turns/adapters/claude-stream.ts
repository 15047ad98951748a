import * as z from 'zod';
import {TROUBLES} from '../../runtimes/claude/report.ts';
import {askingPermission} from '../../runtimes/requests.ts';
import {kindOfFailure} from '../../runtimes/trouble.ts';
import type {Narrator} from '../runner/narrator.ts';
import {content, text, type Follower, type Following} from './adapter.ts';

const isError = z.boolean().catch(false);
const fields = z.record(z.string(), z.unknown()).catch({});
const block = z.object({
  ...{type: text, text, thinking: text},
  ...{id: text, name: text, input: fields},
  ...{tool_use_id: text, content, is_error: isError},
});
const request = z.object({subtype: text, tool_name: text, input: fields});

const streamRecord = z.discriminatedUnion('type', [
  z.object({
    type: z.literal(['assistant', 'user']),
    message: z.object({content: z.array(block)}),
    error: text,
    parent_tool_use_id: text,
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    error: text,
    error_status: z.number().catch(0),
  }),
  z.object({
    type: z.literal('result'),
    subtype: text,
    is_error: isError,
    result: text,
    errors: z.array(text).catch([]),
  }),
  z.object({type: z.literal('control_request'), request_id: z.string(), request}),
  z.object({type: z.literal('control_cancel_request'), request_id: z.string()}),
]);

const questions = z.array(z.object({question: text, options: z.array(z.object({label: text})).catch([])})).catch([]);

/** One turn of `claude --print`, with JSON lines in both directions. */
export function followClaude({input, tool, narrator}: Following): Follower {
  let apiError = '';

  function takeBlock(each: z.infer<typeof block>, isOwn: boolean): void {
    if (each.type === 'tool_use') narrator.callStarted(each.id, each.name, each.input);
    else if (each.type === 'tool_result') narrator.callEnded(each.tool_use_id, each.content, each.is_error);
    else if (isOwn && each.type === 'text') narrator.say('reply', each.text);
    else if (isOwn && each.type === 'thinking') narrator.say('thinking', each.thinking);
  }

  async function respond(id: string, asked: z.infer<typeof request>): Promise<void> {
    const isKnown = asked.subtype === 'can_use_tool';
    if (!isKnown) narrator.say('notice', `Refused a request that a turn cannot answer: ${asked.subtype}`);
    const response = isKnown
      ? {subtype: 'success', response: await decide(id, asked, narrator)}
      : {subtype: 'error', error: 'Nobody can answer this in a headless turn.'};
    tool.send({type: 'control_response', response: {...response, request_id: id}});
  }

  const interrupt = () => tool.send({type: 'control_request', request_id: 'stop', request: {subtype: 'interrupt'}});

  function take(json: object): void {
    const {data: record} = streamRecord.safeParse(json);
    if (!record) return;
    switch (record.type) {
      case 'assistant':
      case 'user': {
        const isOwn = record.type === 'assistant' && !record.parent_tool_use_id;
        // A failed request comes as a reply with this field, and the result repeats its text.
        if (isOwn) apiError = record.error;
        if (!record.error) for (const each of record.message.content) takeBlock(each, isOwn);
        return;
      }
      case 'system': {
        const message = `${record.error_status ? `HTTP ${record.error_status}` : 'no answer'}, ${record.error}`;
        // It would go on trying a refused key for minutes.
        if (!narrator.retrying(message, TROUBLES.get(record.error))) return;
        narrator.fail(message, 'auth_failed');
        interrupt();
        return tool.stop({isAsked: true});
      }
      case 'result': {
        const message = record.result || record.errors.join(' ') || record.subtype;
        // It calls every 403 a failure to authenticate, even one that refuses only the model.
        const isModel = kindOfFailure(message) === 'model_unavailable';
        if (record.is_error) narrator.fail(message, isModel ? 'model_unavailable' : TROUBLES.get(apiError));
        return tool.endInput();
      }
      case 'control_request':
        return void respond(record.request_id, record.request);
      case 'control_cancel_request':
        return narrator.withdraw(record.request_id);
    }
  }

  tool.send({type: 'user', message: {role: 'user', content: input}});
  return {take, interrupt};
}

async function decide(id: string, {tool_name: tool, input}: z.infer<typeof request>, narrator: Narrator) {
  if (tool === 'AskUserQuestion') {
    const answers: Record<string, string> = {};
    for (const {question, options} of questions.parse(input.questions)) {
      const labels = options.map(({label}) => label);
      answers[question] = await narrator.question(id, question, labels);
    }
    return {behavior: 'allow', updatedInput: {...input, answers}};
  }
  const asked = askingPermission(tool, input).request;
  const subject = asked?.kind === 'permission' && asked.isCommand ? asked.subject : JSON.stringify(input, null, 2);
  return (await narrator.permits(id, `Allow ${tool}?\n${subject}`))
    ? {behavior: 'allow', updatedInput: input}
    : {behavior: 'deny', message: 'The user did not allow this.'};
}
