import * as z from 'zod';
import {kindOfFailure} from '../../runtimes/trouble.ts';
import type {TurnFailure} from '../turn-files.ts';
import {text, type Follower, type Following} from './adapter.ts';
import {CodexItems} from './codex-items.ts';
import {openThread} from './codex-thread.ts';

export const GREETING = {method: 'initialize', params: {clientInfo: {name: 'caco', version: '1'}}};

const rpcMessage = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: z.looseObject({threadId: text}).catch({threadId: ''}),
  result: z.unknown().optional(),
  error: z.object({message: text}).optional(),
});
const fault = z.object({message: text, additionalDetails: text, codexErrorInfo: z.unknown().optional()});
const ofTurn = z.object({turn: z.object({id: text, status: text, error: fault.nullish()})});
const retry = z.object({error: fault, willRetry: z.literal(true)});

/** One turn of `codex app-server`, which speaks JSON-RPC. */
export function followCodex({input, settings = {}, tool, narrator, report}: Following): Follower {
  const items = new CodexItems(narrator);
  const replies = new Map<unknown, (reply: z.infer<typeof rpcMessage>) => void>();
  const ids = {threadId: '', turnId: ''};

  function call(request: {method: string; params: object}): Promise<unknown> {
    const id = replies.size;
    tool.send({id, ...request});
    return new Promise((resolve, reject) => {
      replies.set(id, ({result, error}) => (error ? reject(new Error(error.message)) : resolve(result)));
    });
  }

  async function begin(): Promise<void> {
    await call(GREETING);
    tool.send({method: 'initialized'});
    const {id, path} = await openThread(call, settings);
    ids.threadId = id;
    // The thread must be known even where Codex's own hooks are off.
    if (path) await report?.({hook_event_name: 'SessionStart', session_id: id, transcript_path: path});
    if (narrator.failure) return;
    const params = {threadId: id, input: [{type: 'text', text: input}]};
    ids.turnId = ofTurn.parse(await call({method: 'turn/start', params})).turn.id;
  }

  function interrupt(): void {
    if (ids.turnId) tool.send({id: 'stop', method: 'turn/interrupt', params: ids});
    else tool.endInput();
  }

  async function respond(id: string | number, method: string, params: object): Promise<void> {
    const result = await items.answer(String(id), method, params);
    if (result) return tool.send({id, result});
    narrator.say('notice', `Refused a request that a turn cannot answer: ${method}`);
    tool.send({id, error: {code: -32601, message: 'Nobody can answer this in a headless turn.'}});
  }

  function take(json: object): void {
    const {data: message} = rpcMessage.safeParse(json);
    if (!message) return;
    const {id, method, params} = message;
    if (!method) return replies.get(id)?.(message);
    if (id !== undefined) return void respond(id, method, params);
    if (method === 'serverRequest/resolved') return narrator.withdraw(String(params.requestId));

    // A sub-agent has a thread of its own.
    const isOwn = params.threadId === ids.threadId;
    if (method === 'item/started') items.started(params.item);
    else if (method === 'item/completed') items.completed(params.item, isOwn);
    else if (isOwn && method === 'error') retried(retry.safeParse(params).data?.error);
    else if (isOwn && method === 'turn/completed') completed(ofTurn.safeParse(params).data?.turn);
  }

  function retried(error: z.infer<typeof fault> | undefined): void {
    if (!error) return;
    const message = error.additionalDetails || error.message;
    if (!narrator.retrying(message, kindOf(error))) return;
    narrator.fail(message, 'auth_failed');
    interrupt();
  }

  function completed(turn: z.infer<typeof ofTurn>['turn'] | undefined): void {
    if (turn?.error) narrator.fail(turn.error.message, kindOf(turn.error));
    else if (turn?.status !== 'completed') narrator.fail(`Codex ended its turn as ${turn?.status}`, 'error');
    tool.endInput();
  }

  begin().catch((error: Error) => {
    narrator.fail(error.message);
    tool.endInput();
  });
  return {take, interrupt};
}

function kindOf({message, additionalDetails, codexErrorInfo}: z.infer<typeof fault>): TurnFailure['kind'] | undefined {
  const info = JSON.stringify(codexErrorInfo ?? '');
  if (/^"(usage|rate|\w+Spend)LimitExceeded"$/.test(info)) return 'rate_limited';
  if (info === '"modelNotFound"') return 'model_unavailable';
  if (info === '"unauthorized"') return 'auth_failed';
  const status = /"httpStatusCode":(\d+)/.exec(info)?.[1];
  return kindOfFailure(`${status ?? ''} ${message} ${additionalDetails}`.trim());
}
