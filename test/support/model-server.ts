import {once} from 'node:events';
import {createServer, type IncomingHttpHeaders, type ServerResponse} from 'node:http';
import type {AddressInfo} from 'node:net';
import {json} from 'node:stream/consumers';

/** Text alone is short for `{text}`. */
export type ModelReply =
  | string
  /** `after` holds the reply back until it settles. */
  | {text: string; finish?: keyof typeof FINISHES; after?: Promise<unknown>}
  /** Anthropic's answer through the tool that it was made to call. */
  | {toolInput: unknown; finish?: keyof typeof FINISHES}
  /** With no `body`, the provider's own form of error. */
  | {status: number; message?: string; body?: string; headers?: Record<string, string>}
  /** Never answers, stops in the middle of the body, sends a body with no end, or drops the connection. */
  | {fault: 'hang' | 'stall' | 'endless' | 'drop'};

export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** The system text and the prompt, whichever format carried them. */
  system: string;
  prompt: string;
  isClosed: boolean;
}

export interface ModelServer {
  /** The `base_url` for any of the three providers. */
  url: string;
  /** Queues replies, one a request. A request that finds none gets a 500. */
  reply(...replies: ModelReply[]): void;
  requests: ModelRequest[];
  stop(): Promise<void>;
}

const FINISHES = {
  stop: {anthropic: 'end_turn', openai: 'stop'},
  length: {anthropic: 'max_tokens', openai: 'length'},
  refusal: {anthropic: 'refusal', openai: 'content_filter'},
};
const ROUTES: Record<string, Format> = {'/v1/messages': 'anthropic', '/v1/chat/completions': 'openai'};
const JSON_TYPE = {'content-type': 'application/json'};

type Format = 'anthropic' | 'openai';
type Content = string | {text?: string}[] | undefined;

/** A scripted model on loopback that speaks Anthropic's Messages and OpenAI's Chat Completions, without streaming. */
export async function startModelServer(): Promise<ModelServer> {
  const queue: ModelReply[] = [];
  const requests: ModelRequest[] = [];

  const server = createServer((request, response) => {
    const serve = (body: Record<string, unknown>) => {
      const {url: path = '', headers, socket} = request;
      const record = {path, headers, body, ...textsOf(body), isClosed: socket.closed};
      socket.once('close', () => (record.isClosed = true));
      requests.push(record);

      const format = ROUTES[path];
      if (!format) return send(response, 'openai', {status: 404, body: '404 page not found'});
      return send(response, format, queue.shift() ?? {status: 500, message: 'Nothing is scripted.'});
    };
    (json(request) as Promise<Record<string, unknown>>).then(serve).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    reply: (...replies) => void queue.push(...replies),
    requests,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function textsOf(body: Record<string, unknown>): Pick<ModelRequest, 'system' | 'prompt'> {
  const given = (body.messages ?? []) as {role: string; content: Content}[];
  const messages = [{role: 'system', content: body.system as Content}, ...given];
  const said = (...roles: string[]) =>
    messages
      .filter(({role}) => roles.includes(role))
      .flatMap(({content = []}) => (typeof content === 'string' ? content : content.map(({text}) => text)))
      .join('\n');
  return {system: said('system', 'developer'), prompt: said('user')};
}

async function send(response: ServerResponse, format: Format, scripted: ModelReply): Promise<void> {
  const reply = typeof scripted === 'string' ? {text: scripted} : scripted;
  if ('fault' in reply) return misbehave(response, reply.fault);
  if ('status' in reply) {
    const error = {type: 'error', error: {type: 'api_error', message: reply.message ?? 'A scripted failure.'}};
    response.writeHead(reply.status, {...JSON_TYPE, ...reply.headers}).end(reply.body ?? JSON.stringify(error));
    return;
  }

  if ('after' in reply) await reply.after;
  const finish = FINISHES[reply.finish ?? 'stop'][format];
  const text = 'text' in reply ? reply.text : null;
  const part = 'toolInput' in reply ? {type: 'tool_use', id: 'call', name: 'json', input: reply.toolInput} : undefined;
  const bodies = {
    anthropic: {
      type: 'message',
      role: 'assistant',
      content: [part ?? {type: 'text', text}],
      stop_reason: part && !reply.finish ? 'tool_use' : finish,
      usage: {input_tokens: 1, output_tokens: 1},
    },
    openai: {choices: [{index: 0, message: {role: 'assistant', content: text}, finish_reason: finish}]},
  };
  response.writeHead(200, JSON_TYPE).end(JSON.stringify({id: 'reply', model: 'demo', ...bodies[format]}));
}

function misbehave(response: ServerResponse, fault: 'hang' | 'stall' | 'endless' | 'drop'): void {
  if (fault === 'hang') return;
  response.writeHead(200, JSON_TYPE).write('{"id": "', () => fault === 'drop' && response.destroy());
  if (fault !== 'endless') return;

  const more = () => response.write('x'.repeat(256 * 1024));
  response.on('drain', more);
  more();
}
