import {once} from 'node:events';
import {connect, type Socket} from 'node:net';
import type * as z from 'zod';
import {UnansweredError} from '../staged-files.ts';
import {HostError} from '../terminal-host.ts';
import {envelope, results, type Method, type Result} from './records.ts';

/** Herdr has no deadline of its own. */
const DEADLINE_MS = 5000;
/** Herdr drops a longer request without a word. */
const LONGEST_REQUEST_BYTES = 1024 * 1024;
const LONGEST_REPLY_BYTES = 32 * 1024 * 1024;

/** Herdr has said no, or is not there to ask. */
export class HerdrRefusal extends HostError {
  readonly code: string;

  constructor(code: string, message: string) {
    super(`Herdr: ${message}`);
    this.code = code;
  }
}

export function isRefused(error: unknown, ...codes: string[]): boolean {
  return error instanceof HerdrRefusal && codes.includes(error.code);
}

export function unlessGone(error: unknown): undefined {
  if (isRefused(error, 'pane_not_found', 'workspace_not_found')) return undefined;
  throw error;
}

const schemas = new Map<() => z.ZodType, z.ZodType>();

/** Herdr's JSON socket, which takes one request on each connection. */
export async function callHerdr<M extends Method>(socket: string, method: M, params: object): Promise<Result<M>> {
  const request = `${JSON.stringify({id: 'caco', method, params})}\n`;
  if (Buffer.byteLength(request) > LONGEST_REQUEST_BYTES) throw new HostError('Herdr: it takes no request over 1 MiB');

  const connection = connect(socket);
  const deadline = setTimeout(() => connection.destroy(new Error('the server does not answer')), DEADLINE_MS);
  try {
    // Herdr dozes if it finds nothing to read, and takes a half-close for hanging up.
    connection.write(request);
    await once(connection, 'connect').catch(failToConnect);
    return parseReply(method, await readLine(connection));
  } finally {
    clearTimeout(deadline);
    connection.destroy();
  }
}

function failToConnect({code = '', message}: NodeJS.ErrnoException): never {
  if (['ENOENT', 'ECONNREFUSED'].includes(code)) throw new HerdrRefusal('no_server', 'the server is not running');
  throw new HostError(`Herdr: ${message}`);
}

async function readLine(connection: Socket): Promise<string> {
  let line = '';
  try {
    for await (const chunk of connection.setEncoding('utf8') as AsyncIterable<string>) {
      line += chunk;
      if (chunk.endsWith('\n')) return line;
      if (line.length > LONGEST_REPLY_BYTES) throw new Error('its reply is too long');
    }
  } catch (error) {
    throw new UnansweredError(`Herdr: ${(error as Error).message}`);
  }
  throw new UnansweredError('Herdr: the server hung up');
}

function parseReply<M extends Method>(method: M, line: string): Result<M> {
  try {
    const {result, error} = built(envelope).parse(JSON.parse(line));
    if (error) throw new HerdrRefusal(error.code, error.message);
    return built<z.ZodType>(results[method]).parse(result) as Result<M>;
  } catch (error) {
    throw error instanceof HostError ? error : new UnansweredError(`Herdr: its reply to ${method} cannot be read`);
  }
}

/** A schema is built at its first use, so that a daemon with no Herdr pays for none. */
function built<Schema extends z.ZodType>(build: () => Schema): Schema {
  if (!schemas.has(build)) schemas.set(build, build());
  return schemas.get(build) as Schema;
}
