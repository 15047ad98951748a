import {readFileSync} from 'node:fs';
import type {Readable} from 'node:stream';
import {setTimeout as delay} from 'node:timers/promises';
import {catalog, routeOf} from './catalog/index.ts';
import type {DaemonOperationName, Input, OperationName, Output} from './catalog/index.ts';
import {isRefusal, messageOf, Refusal, type Envelope} from './errors.ts';
import {operatorTokenPath, socketPath} from './locations.ts';
import type {HttpResponse, Transport} from './transport.ts';

export const REQUEST_ID_HEADER = 'x-request-id';
/** Names the node that is to carry out the request. */
export const NODE_HEADER = 'x-caco-node';
export const VERSION_HEADER = 'x-caco-version';
export const BUILD_HEADER = 'x-caco-build';

/** A daemon that is dying may drop one connection and still take the next. */
const RETRY_AFTER_MS = 250;
/** Errors that prove that no daemon saw the request. */
const NOBODY_LISTENS = ['ENOENT', 'ENOTDIR', 'ECONNREFUSED'];

export interface Build {
  version: string;
  id: string;
}

export interface ClientOptions {
  stateFolder: string;
  transport: Transport;
  /** An agent's token. Without one the client is the operator's. */
  token?: string;
  /** The node that its calls are for, as in `caco @NODE`. */
  node?: string | undefined;
  /** Called when no daemon listens. Without it, the call is refused. */
  startDaemon?: () => Promise<void>;
  /** Called before a request whose reply was lost is repeated. */
  beforeRepeat?: () => Promise<void>;
}

interface CallOptions {
  requestId?: string | undefined;
  /** Closes the connection. Most operations go on without it. */
  signal?: AbortSignal | undefined;
}

export class DaemonClient {
  /** The build of the daemon that answered last. */
  daemonBuild: Build | undefined;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  /** A lost reply is asked for once more under the same request ID, which the daemon answers with the first outcome. */
  async call<N extends DaemonOperationName>(
    name: N,
    input: Input<N>,
    requestId?: string,
    signal?: AbortSignal,
  ): Promise<Output<N>> {
    const isRead = routeOf(catalog[name]).method === 'GET';
    const id = requestId ?? (isRead ? undefined : crypto.randomUUID());
    if (id) checkRequestId(id);
    const attempt = async () => readEnvelope(await this.#sendStarting(name, input, {requestId: id, signal}));

    const envelope = await attempt().catch(async (lost: unknown) => {
      if (isRefusal(lost) || signal?.aborted) throw lost;
      await delay(RETRY_AFTER_MS);
      await this.#options.beforeRepeat?.();
      return attempt().catch(() => Promise.reject(lostReply(name, lost, id)));
    });
    if (!envelope.ok) throw Refusal.from(envelope.error);
    return envelope.data as Output<N>;
  }

  /** Opens the event stream. It never starts the daemon. */
  async openEvents(signal?: AbortSignal): Promise<Readable> {
    const response = await this.#send('fleet.watch', {}, {signal});
    if (response.headers['content-type'] === 'text/event-stream') return response.body;

    const envelope = await readEnvelope(response);
    throw envelope.ok ? new Error('The daemon sent no event stream') : Refusal.from(envelope.error);
  }

  async #sendStarting(name: OperationName, input: object, options: CallOptions): Promise<HttpResponse> {
    try {
      return await this.#send(name, input, options);
    } catch (error) {
      if (!isRefusal(error, 'daemon_not_running') || !this.#options.startDaemon) throw error;
      await this.#options.startDaemon();
      return this.#send(name, input, options);
    }
  }

  async #send(name: OperationName, input: object, extra: CallOptions) {
    const {stateFolder, transport, token, node} = this.#options;
    try {
      const response = await transport({
        ...encode(name, input),
        socket: socketPath(stateFolder),
        signal: extra.signal,
        headers: {
          authorization: `Bearer ${token ?? readFileSync(operatorTokenPath(stateFolder), 'utf8').trim()}`,
          'content-type': 'application/json',
          ...(extra.requestId && {[REQUEST_ID_HEADER]: extra.requestId}),
          ...(node && {[NODE_HEADER]: node}),
        },
      });
      const {[VERSION_HEADER]: version, [BUILD_HEADER]: id} = response.headers;
      this.daemonBuild = {version: String(version), id: String(id)};
      return response;
    } catch (error) {
      const {code = '', syscall} = error as NodeJS.ErrnoException;
      if (code === 'EPERM' && syscall === 'connect') {
        throw new Refusal('forbidden', "A sandbox keeps this command from the daemon's socket", {
          guidance: "Use Caco's MCP tools, which have the same names, such as agent_complete.",
        });
      }
      if (!NOBODY_LISTENS.includes(code)) throw error;
      throw new Refusal('daemon_not_running', 'The Caco daemon is not running', {
        guidance: `${token ? 'The operator starts' : 'Start'} it with \`caco daemon start\`.`,
      });
    }
  }
}

export function checkRequestId(id: string): void {
  if (/^[\w.:-]{1,128}$/.test(id)) return;
  throw new Refusal(
    'invalid_request',
    'A request ID must be 1 to 128 letters, digits, dots, colons, dashes or underscores',
    {
      guidance: 'Choose another, such as a UUID.',
    },
  );
}

function encode(name: OperationName, input: object): {method: string; path: string; body?: string} {
  const {method, path: pattern} = routeOf(catalog[name]);
  const rest = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = pattern.replace(/:(\w+)/g, (_, key: string) => {
    const value = String(rest.get(key));
    rest.delete(key);
    return encodeURIComponent(value);
  });
  if (method === 'POST') return {method, path, body: JSON.stringify(Object.fromEntries(rest))};

  const query = new URLSearchParams([...rest].map(([key, value]): [string, string] => [key, String(value)]));
  return {method, path: query.size > 0 ? `${path}?${query.toString()}` : path};
}

async function readEnvelope({body}: HttpResponse): Promise<Envelope> {
  return JSON.parse(Buffer.concat(await body.toArray()).toString()) as Envelope;
}

function lostReply(name: OperationName, cause: unknown, requestId: string | undefined): Refusal {
  const message = `The daemon's reply was lost (${messageOf(cause)})`;
  if (!requestId) return new Refusal('daemon_transport_error', message, {guidance: 'Try again.'});

  const lifecycleCode = name === 'agent.resume' ? 'agent_resume_transport_error' : 'agent_lifecycle_transport_error';
  return new Refusal(name.startsWith('agent.') ? lifecycleCode : 'daemon_transport_error', message, {
    guidance: `It may have gone ahead. Check the status, or repeat it with \`--request-id ${requestId}\`.`,
    may_be_in_progress: true,
    request_id: requestId,
  });
}
