import type {Readable} from 'node:stream';

export interface HttpRequest {
  socket: string;
  method: string;
  path: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

export interface HttpResponse {
  headers: Record<string, string | string[] | undefined>;
  body: Readable;
}

/** Sends one request over a Unix socket. The cockpit keeps connections open; the one-shot CLI loads as little as it can. */
export type Transport = (request: HttpRequest) => Promise<HttpResponse>;
