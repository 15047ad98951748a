import {spawn} from 'node:child_process';
import {createHash} from 'node:crypto';
import {once} from 'node:events';
import {readdirSync, realpathSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {lookUp} from '../../../platform/files/look-up.ts';
import {readTail} from '../../../platform/files/read-file.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {MARK_DESCRIPTOR} from '../../../platform/process/process-table.ts';
import {ProcessTree} from '../../../platform/process/process-tree.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import {readNumber} from '../../agents/wrapper.ts';
import type {LeaseRow} from './leases.ts';

const GRACE_MS = 3000;
const LONGEST_LOG = 1024 * 1024;
const KEPT_LOG = 256 * 1024;
const KEPT_DEPLOYS = 20;

/** It reports through files, never pipes, so that it and its servers outlive the daemon. */
const WRAPPER = `echo $$ >"$2/pid"
exec ${MARK_DESCRIPTOR}<"$3"
/bin/sh -c "$1" >>"$2/log" 2>&1
echo $? >"$2/exit"`;

type Deploy = Pick<LeaseRow, 'id' | 'deploys'>;

export interface Wrapper {
  pid: number;
  startedAt: number;
}

/** The files and processes of one project's stand. */
export class Site {
  readonly #folder: string;
  readonly #markFile: string;
  /** From the folder, so that no other project or fleet has it. */
  readonly #mark: string;

  constructor(stateFolder: string, project: string) {
    this.#folder = join(realpathSync(stateFolder), 'stand', project);
    this.#markFile = join(this.#folder, 'mark');
    this.#mark = createHash('sha256').update(this.#folder).digest('hex').slice(0, 32);
  }

  /** Ends whatever a deploy has left running, and nothing else. Resolves to the pids that would not end. */
  async sweep(): Promise<number[]> {
    if (!lookUp(this.#markFile)) return [];
    return (await this.#processes().end(GRACE_MS)).map(({pid}) => pid);
  }

  async launch(deploy: Deploy, command: string, cwd: string, environment: Environment): Promise<Wrapper> {
    const folder = this.#folderOf(deploy);
    rmSync(folder, {recursive: true, force: true});
    writeFile(join(folder, 'log'), '');
    if (!lookUp(this.#markFile)) writeFile(this.#markFile, '', {flush: true});
    this.#forgetOldDeploys();

    const env = {...environment, CACO_STAND_MARK: this.#mark};
    const args = ['-c', WRAPPER, 'caco-stand', command, folder, this.#markFile];
    const child = spawn('/bin/sh', args, {cwd, env, detached: true, stdio: 'ignore'});
    await once(child, 'spawn');
    child.unref();
    return {pid: Number(child.pid), startedAt: Date.now()};
  }

  /** The wrapper that an earlier daemon launched, if it still runs or has run to its end. */
  async adopt(deploy: Deploy): Promise<Wrapper | undefined> {
    const file = join(this.#folderOf(deploy), 'pid');
    const pid = readNumber(file);
    if (pid === undefined) return undefined;
    const lives = (await this.#processes().members()).some((member) => member.pid === pid);
    if (!lives && this.exitCode(deploy) === undefined) return undefined;
    return {pid, startedAt: lookUp(file)?.mtimeMs ?? Date.now()};
  }

  exitCode(deploy: Deploy): number | undefined {
    return readNumber(join(this.#folderOf(deploy), 'exit'));
  }

  log(deploy: Deploy, maxBytes = KEPT_LOG): string {
    return readTail(join(this.#folderOf(deploy), 'log'), maxBytes) ?? '';
  }

  /** In place, since its writers keep it open for appending. */
  trimLog(deploy: Deploy): void {
    const file = join(this.#folderOf(deploy), 'log');
    const found = lookUp(file);
    if (found?.isFile() && found.size > LONGEST_LOG) writeFileSync(file, this.log(deploy));
  }

  #processes(): ProcessTree {
    return new ProcessTree({variable: `CACO_STAND_MARK=${this.#mark}`, file: this.#markFile});
  }

  #folderOf({id, deploys}: Deploy): string {
    return join(this.#folder, 'deploys', `${id}-${deploys}`);
  }

  #forgetOldDeploys(): void {
    const root = join(this.#folder, 'deploys');
    const names = readdirSync(root).sort((one, other) => one.localeCompare(other, 'en', {numeric: true}));
    for (const name of names.slice(0, -KEPT_DEPLOYS)) rmSync(join(root, name), {recursive: true, force: true});
  }
}
