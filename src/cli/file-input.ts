import {createReadStream} from 'node:fs';
import type {FileFlag} from '../../daemon-client/catalog/operation.ts';
import {messageOf, Refusal} from '../../daemon-client/errors.ts';

/** The text of the file that a flag names, or of standard input for `-`. It stops reading at the limit. */
export async function readFileFlag({flag, maxBytes}: FileFlag, path: string, isOperand = false): Promise<string> {
  const refuse = (why: string, guidance: string) =>
    new Refusal('invalid_request', `${isOperand ? '' : `--${flag} `}${path} ${why}`, {guidance});
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > maxBytes) break;
    }
  } catch (error) {
    throw refuse(`cannot be read: ${messageOf(error)}`, 'Check the path.');
  }
  const limit = maxBytes > 2 ** 20 ? `${maxBytes / 2 ** 20} MiB` : `${maxBytes / 1024} KiB`;
  if (length > maxBytes) throw refuse(`is longer than the limit of ${limit}`, 'Give less.');

  try {
    return new TextDecoder('utf-8', {fatal: true}).decode(Buffer.concat(chunks));
  } catch {
    throw refuse('is not UTF-8 text', 'Save it as UTF-8.');
  }
}
