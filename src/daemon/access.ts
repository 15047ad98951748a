import {existsSync, readFileSync} from 'node:fs';
import type {Operation} from '../../daemon-client/catalog/operation.ts';
import {Refusal} from '../../daemon-client/errors.ts';
import {operatorTokenPath} from '../../daemon-client/locations.ts';
import type {Directory} from '../features/agents/directory.ts';
import {keepWithinSandbox} from '../features/agents/sandbox/reach.ts';
import {newToken, tokenHash} from '../features/agents/tokens.ts';
import type {Caller} from '../features/feature.ts';
import {writeFile} from '../platform/files/write-file.ts';

/** Says who is calling, and whether they may. */
export class Access {
  readonly #file: string;
  readonly #operatorToken: string;
  readonly #directory: Directory;

  constructor(stateFolder: string, directory: Directory) {
    this.#file = operatorTokenPath(stateFolder);
    // The token outlives the daemon, since a client may have read it just before a restart.
    this.#operatorToken = (existsSync(this.#file) && readFileSync(this.#file, 'utf8').trim()) || newToken();
    this.#directory = directory;
    this.#save();
  }

  /** Without the file, the operator could not even stop the daemon. */
  restoreTokenFile(): void {
    if (!existsSync(this.#file)) this.#save();
  }

  identify(authorization: string | undefined): Caller {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? '';
    if (tokenHash(token) === tokenHash(this.#operatorToken)) return {kind: 'operator'};

    const agent = this.#directory.identify(token);
    if (agent) return agent;
    throw new Refusal('unauthorized', 'The token is missing or unknown', {
      guidance: "An agent's token ends with its run. Outside an agent, unset CACO_TOKEN.",
    });
  }

  async permit(caller: Caller, {name, operation}: {name: string; operation: Operation}, input: object): Promise<void> {
    const {callers} = operation;
    if (caller.kind === 'operator') return;
    if (caller.visitor) {
      if (callers === 'anyone' && !name.startsWith('herd.')) return;
      throw new Refusal('forbidden', 'An agent may not do this on another node', {guidance: 'Ask the operator.'});
    }
    if (callers === 'anyone') return keepWithinSandbox(this.#directory, caller, name, input);
    if (callers === 'self' && (await this.#directory.findOrCaller(input, caller)) === caller.id) return;

    const message = callers === 'self' ? 'An agent may do this only to itself' : 'Only the operator may do this';
    throw new Refusal('forbidden', message, {guidance: 'Ask the operator.'});
  }

  #save(): void {
    writeFile(this.#file, `${this.#operatorToken}\n`);
  }
}
