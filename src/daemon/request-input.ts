import type {IncomingMessage} from 'node:http';
import readBody from 'raw-body';
import {valueFromText, type Field} from '../../daemon-client/catalog/fields.ts';
import {checkRequestId, REQUEST_ID_HEADER} from '../../daemon-client/client.ts';
import {messageOf, Refusal} from '../../daemon-client/errors.ts';

const MIB = 1024 * 1024;

/** The body of a request, with the values of its query and path laid over it. */
export async function gatherInput(
  request: IncomingMessage,
  textValues: Record<string, unknown>,
  fields: readonly Field[],
  maxBodyBytes = 2 * MIB,
): Promise<object> {
  const values = Object.entries(textValues).map(([key, text]): [string, unknown] => {
    const field = fields.find((known) => known.key === key);
    return [key, typeof text === 'string' ? valueFromText(field, text) : text];
  });
  return {...(await readJson(request, maxBodyBytes)), ...Object.fromEntries(values)};
}

export function requestIdOf(request: IncomingMessage): string | undefined {
  const id = request.headers[REQUEST_ID_HEADER]?.toString();
  if (id !== undefined) checkRequestId(id);
  return id;
}

async function readJson(request: IncomingMessage, limit: number): Promise<object> {
  let body: unknown;
  try {
    const bytes = await readBody(request, {limit, length: request.headers['content-length']});
    body = JSON.parse(new TextDecoder().decode(bytes) || '{}');
  } catch (error) {
    if ((error as {type?: string}).type === 'entity.too.large') {
      throw new Refusal('request_too_large', `The request is larger than the limit of ${limit / MIB} MiB`, {
        guidance: 'Send less.',
      });
    }
    throw malformed(`The body is not JSON: ${messageOf(error)}`);
  }
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body;
  throw malformed('The body must be a JSON object');
}

function malformed(message: string): Refusal {
  return new Refusal('invalid_request', message, {guidance: 'Correct it and try again.'});
}
