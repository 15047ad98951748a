import {existsSync, readFileSync, rmSync} from 'node:fs';
import {homedir} from 'node:os';
import {join, resolve} from 'node:path';
import * as z from 'zod';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import {brokerUrlSchema} from '../../../platform/config/cluster-schema.ts';
import type {Config} from '../../../platform/config/schema.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import type {BrokerAddress} from '../../../platform/nats/broker.ts';
import type {ServerSettings} from '../../../platform/nats/server.ts';

const CODE_START = 'caco1.';

const invitation = () => z.object({url: brokerUrlSchema(), token: z.string().min(1), ca: z.string().optional()});

/** What `cluster init` and `cluster join` store. It holds the token, so it is a private file. */
export interface Membership extends BrokerAddress {
  /** Set on the node that runs the broker. */
  server?: ServerSettings;
}

export function clusterFolder(stateFolder: string): string {
  return join(stateFolder, 'cluster');
}

const fileIn = (stateFolder: string) => join(clusterFolder(stateFolder), 'membership.json');

export function storedMembership(stateFolder: string): Membership | undefined {
  const file = fileIn(stateFolder);
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Membership) : undefined;
}

export function storeMembership(stateFolder: string, membership: Membership | undefined): void {
  if (membership) writeFile(fileIn(stateFolder), JSON.stringify(membership), {flush: true});
  else rmSync(fileIn(stateFolder), {force: true});
}

/** The files are read for each connection, so a token that has been corrected is picked up. */
export function configuredAddress(stateFolder: string, cluster: NonNullable<Config['cluster']>): BrokerAddress {
  function read(key: 'token_file' | 'creds_file' | 'ca_file'): string | undefined {
    const path = cluster[key]?.replace(/^~(?=\/)/, homedir);
    try {
      return path && readFileSync(resolve(stateFolder, path), 'utf8').trim();
    } catch (error) {
      throw new Error(`cluster.${key} cannot be read: ${messageOf(error)}`, {cause: error});
    }
  }
  return {url: cluster.url, token: read('token_file'), credentials: read('creds_file'), ca: read('ca_file')};
}

export function joinCode({url, token, ca}: BrokerAddress): string {
  return CODE_START + Buffer.from(JSON.stringify({url, token, ca})).toString('base64url');
}

/** A terminal or a mail may have wrapped it. */
export function readJoinCode(text: string): Membership {
  const code = text.replace(/\s/g, '');
  try {
    const encoded = z.string().startsWith(CODE_START).parse(code).slice(CODE_START.length);
    return invitation().parse(JSON.parse(Buffer.from(encoded, 'base64url').toString()));
  } catch {
    throw new Refusal('invalid_request', 'That is not a whole join code', {
      guidance: 'Run `caco cluster init` on the first machine again, and copy all of its command.',
    });
  }
}
