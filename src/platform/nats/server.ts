import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync} from 'node:fs';
import {isIP} from 'node:net';
import {delimiter, join} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {execa} from 'execa';
import {readTail} from '../files/read-file.ts';
import {writeFile} from '../files/write-file.ts';
import {failpoint} from '../process/failpoint.ts';
import {findProgram} from '../process/find-program.ts';
import {killGroup} from '../process/kill-group.ts';
import {systemTable} from '../process/process-tree.ts';

const STOP_MS = 5000;
const CERTIFICATE_DAYS = 3650;
/** It is told once its pid is stored, so a daemon that dies before that leaves no broker that nobody knows of. */
const ONCE_TOLD = 'read -r go && exec "$@" </dev/null';

export const INSTALL_SERVER =
  process.platform === 'darwin' ? 'brew install nats-server' : 'sudo apt-get install nats-server';

export interface ServerSettings {
  host: string;
  port: number;
  token: string;
  usesTls: boolean;
}

/** Debian puts it in a folder that is not on a user's PATH. */
export function findServer({PATH}: NodeJS.ProcessEnv): string | undefined {
  const folders = (PATH ?? '').split(delimiter);
  const beside = folders.filter((folder) => folder.endsWith('/bin')).map((folder) => folder.replace(/bin$/, 'sbin'));
  return findProgram('nats-server', {PATH: [...folders, ...beside].join(delimiter)});
}

/** The `nats-server` that Caco runs. It outlives the daemon, so a restart of that cuts no other node off. */
export class NatsServer {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Makes a key, and resolves to its certificate, which the other nodes trust and no other. */
  async certify(host: string): Promise<string> {
    mkdirSync(this.#folder, {recursive: true, mode: 0o700});
    // The client checks an address that is no name against `localhost`.
    const names = `${isIP(host) ? 'IP' : 'DNS'}:${host},DNS:localhost`;
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-pkeyopt', 'ec_param_enc:named_curve'];
    const terms = ['-days', String(CERTIFICATE_DAYS), '-subj', '/CN=caco', '-addext', `subjectAltName=${names}`];
    const files = ['-nodes', '-keyout', 'key.pem', '-out', 'certificate.pem'];
    await execa('openssl', ['req', '-x509', ...key, ...terms, ...files], {cwd: this.#folder, timeout: 30_000});
    return readFileSync(this.#file('certificate.pem'), 'utf8');
  }

  async pid(): Promise<number | undefined> {
    if (!existsSync(this.#file('process.json'))) return undefined;
    const {pid, startedAt} = JSON.parse(readFileSync(this.#file('process.json'), 'utf8')) as {
      pid: number;
      startedAt?: string;
    };
    return startedAt && (await systemTable.startOf(pid)) === startedAt ? pid : undefined;
  }

  /** Does nothing while it runs. */
  async start({host, port, token, usesTls}: ServerSettings): Promise<void> {
    if (await this.pid()) return;
    const program = findServer(process.env);
    if (!program) throw new Error(`nats-server is not installed: \`${INSTALL_SERVER}\``);
    const tls = usesTls && {tls: {cert_file: 'certificate.pem', key_file: 'key.pem'}};
    const settings = {host, port, authorization: {token}, jetstream: {store_dir: 'store'}, ...tls};
    writeFile(this.#file('nats.conf'), JSON.stringify(settings, null, 2));

    const log = openSync(this.#file('nats.log'), 'w', 0o600);
    const child = spawn('/bin/sh', ['-c', ONCE_TOLD, 'caco-broker', program, '--config', 'nats.conf'], {
      ...{cwd: this.#folder, env: {}, detached: true},
      stdio: ['pipe', log, log],
    });
    closeSync(log);
    await once(child, 'spawn');
    child.unref();
    failpoint('broker.launched');
    const pid = Number(child.pid);
    // One that has died already is found missing, and started again.
    child.stdin?.on('error', () => undefined);
    try {
      writeFile(this.#file('process.json'), JSON.stringify({pid, startedAt: await systemTable.startOf(pid)}));
      child.stdin?.write('\n');
    } finally {
      child.stdin?.end();
    }
  }

  /** Its last complaint, for when it has exited. */
  lastWords(): string | undefined {
    const lines = readTail(this.#file('nats.log'), 4096)?.trim().split('\n');
    return lines?.at(-1)?.replace(/^.*\[(FTL|ERR)\] /, '');
  }

  async stop(): Promise<void> {
    const pid = await this.pid();
    if (!pid) return;
    process.kill(pid, 'SIGINT');
    const deadline = performance.now() + STOP_MS;
    while (await this.pid()) {
      if (performance.now() > deadline) killGroup(pid);
      await delay(20);
    }
  }

  /** The store holds only copies of the nodes' feeds. */
  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.#folder, {recursive: true, force: true});
  }

  #file(name: string): string {
    return join(this.#folder, name);
  }
}
