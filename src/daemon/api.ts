import {hash} from 'node:crypto';
import type {IncomingMessage, RequestListener, ServerResponse} from 'node:http';
import {finished} from 'node:stream/promises';
import createRouter, {type HTTPMethod} from 'find-my-way';
import type {Logger} from 'pino';
import type * as z from 'zod';
import {fieldsOf, parseInput, type Field} from '../../daemon-client/catalog/fields.ts';
import {operations, routeOf, type OperationName} from '../../daemon-client/catalog/index.ts';
import type {Operation} from '../../daemon-client/catalog/operation.ts';
import {BUILD_HEADER, NODE_HEADER, VERSION_HEADER} from '../../daemon-client/client.ts';
import {errorBody, errorKinds, isRefusal, Refusal, type Envelope} from '../../daemon-client/errors.ts';
import type {Visit} from '../features/cluster/routing/forwarder.ts';
import type {Request} from '../features/cluster/routing/request.ts';
import type {Call, Handlers} from '../features/feature.ts';
import {HostError} from '../platform/hosts/terminal-host.ts';
import {ModelError} from '../platform/llm/model-error.ts';
import {build} from '../platform/installation.ts';
import type {Access} from './access.ts';
import type {Outcomes} from './outcomes.ts';
import {gatherInput, requestIdOf} from './request-input.ts';

const DRAIN_MS = 1000;

interface Route {
  name: OperationName;
  operation: Operation;
  schema: z.ZodObject;
  fields: Field[];
}

type Handler = (input: object, call: Call) => unknown;

interface Needs {
  handlers: Handlers;
  access: Access;
  outcomes: Outcomes;
  log: Logger;
  beforeEach: (operation: OperationName) => void;
  /** For a request that came from another node. */
  visitOf: (request: IncomingMessage) => Visit | undefined;
  /** Has a request carried out, on whichever node it is for. */
  dispatch: (request: Request) => Promise<unknown>;
  watch: (response: ServerResponse, isForNode: boolean) => void;
}

/** Serves every operation of the catalog that has a route. */
export function createApi(needs: Needs): RequestListener {
  const {handlers, access, outcomes, log, beforeEach, visitOf, dispatch, watch} = needs;
  const router = createRouter({maxParamLength: 1024, ignoreTrailingSlash: true});
  for (const [name, operation] of operations.filter(([, {route}]) => route)) {
    const {method, path} = routeOf(operation);
    // Most routes are never asked for, and building all their schemas would be a quarter of a start.
    let route: Route | undefined;
    const routeOnUse = () =>
      (route ??= {name, operation, schema: operation.input().strict(), fields: fieldsOf(operation)});
    router.on(method, path, () => undefined, routeOnUse);
  }

  function failure(error: unknown): Envelope {
    if (error instanceof HostError) {
      const {message, guidance = 'Run `caco doctor`, then try again.'} = error;
      return failure(new Refusal('host_unavailable', message, {guidance}));
    }
    if (error instanceof ModelError) return failure(new Refusal(error.code, error.message, {guidance: error.guidance}));
    if (!isRefusal(error)) log.error({err: error}, 'a request failed');
    return {ok: false, error: errorBody(error)};
  }

  async function perform({name}: Route, input: object, call: Call): Promise<Envelope> {
    try {
      return {ok: true, data: await (handlers[name as keyof Handlers] as Handler)(input, call)};
    } catch (error) {
      return failure(error);
    }
  }

  async function performOnce(route: Route, input: Record<string, unknown>, call: Call): Promise<unknown> {
    const {caller, requestId} = call;
    await access.permit(caller, route, input);
    const attempt = () => perform(route, input, call);
    const key = caller.kind === 'agent' ? `${caller.id} ${requestId}` : requestId;
    const outcome = await (requestId && key ? outcomes.once(key, fingerprint(route, input), attempt) : attempt());
    if (requestId) log.info({operation: route.name, caller, requestId, code: outcome.ok ? 'ok' : outcome.error.code});
    if (outcome.ok) return outcome.data;
    throw Refusal.from(outcome.error);
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const visit = visitOf(request);
    const caller = visit?.caller ?? access.identify(request.headers.authorization);
    const found = router.find(request.method as HTTPMethod, request.url ?? '');
    const route = (found?.store as (() => Route) | null | undefined)?.();
    if (!found || !route) {
      throw new Refusal('route_not_found', `The daemon has no route for ${request.method} ${request.url}`, {
        guidance: 'If Caco was upgraded, run `caco daemon restart`.',
      });
    }

    const input = parseInput(
      route.schema,
      await gatherInput(request, {...found.searchParams, ...found.params}, route.fields, route.operation.maxBodyBytes),
    );
    beforeEach(route.name);
    if (route.name === 'fleet.watch') {
      await access.permit(caller, route, input);
      return watch(response, visit !== undefined);
    }

    const requestId = request.method === 'GET' || route.operation.repeatable ? undefined : requestIdOf(request);
    const call = {caller, requestId, hungUp: hangUpOf(response)};
    const data = await dispatch({
      ...{name: route.name as Request['name'], input, call, hops: visit?.hops ?? 0},
      target: request.headers[NODE_HEADER]?.toString(),
      here: (amended = input) => performOnce(route, {...amended}, call),
    });
    reply(response, {ok: true, data});
  }

  return (request, response) => {
    response.setHeader(VERSION_HEADER, build.version).setHeader(BUILD_HEADER, build.id);
    void serve(request, response).catch(async (error: unknown) => {
      // A client that is still sending would see its connection close, and never read why.
      await finished(request.resume(), {signal: AbortSignal.timeout(DRAIN_MS)}).catch(() => undefined);
      const outcome = failure(error);
      if (response.headersSent) response.destroy();
      else reply(response, outcome);
    });
  };
}

function hangUpOf(response: ServerResponse): AbortSignal {
  const hangUp = new AbortController();
  response.once('close', () => response.writableEnded || hangUp.abort());
  return hangUp.signal;
}

/** What the client supplies, such as its environment, may differ between a request and its repeat. */
function fingerprint({name, fields}: Route, input: Record<string, unknown>): string {
  const asked = fields.filter(({supplied}) => !supplied).map(({key}) => input[key]);
  return `${name} ${hash('sha256', JSON.stringify(asked))}`;
}

function reply(response: ServerResponse, outcome: Envelope): void {
  const isUnfinished = outcome.ok && (outcome.data as {completed?: unknown} | null)?.completed === false;
  const success = isUnfinished ? 202 : 200;
  response.statusCode = outcome.ok ? success : errorKinds[outcome.error.code].status;
  response.setHeader('content-type', 'application/json').end(JSON.stringify(outcome));
}
