import {execFile, spawn, type ChildProcess, type ExecFileException} from 'node:child_process';
import {existsSync} from 'node:fs';
import {delimiter} from 'node:path';
import type {Duplex} from 'node:stream';
import {promisify} from 'node:util';
import {redactUrls} from '../guard/redact.ts';

const DEADLINE_MS = 30 * 60_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const MAX_ERROR_BYTES = 1024 * 1024;

/** Settings through which a repository's config could make a plain read start a program. */
const NO_HELPERS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'gc.auto=0', 'maintenance.auto=false'];

/** A daemon that was started from a git hook inherits variables that describe that hook's repository and commit. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX|AUTHOR_DATE)$/;

/** Where git finds Caco's own remote helpers. */
export const helperFolders = new Set<string>();

export interface GitOptions {
  cwd?: string;
  /** `key=value` settings for this call. */
  config?: readonly string[];
  environment?: Record<string, string>;
  /** Ignore the user's and the system's config, with the filters that they may name. */
  isolated?: boolean;
  input?: string;
  /** `latin1` carries file names that are not UTF-8 from one command to the next, byte for byte. */
  encoding?: 'utf8' | 'latin1';
  signal?: AbortSignal;
}

interface Outcome {
  stdout: Buffer;
  stderr: Buffer;
  error?: ExecFileException;
}

const execFileAsync = promisify(execFile);
const children = new Set<ChildProcess>();
process.on('exit', () => children.forEach((child) => child.kill()));

export class GitError extends Error {
  override readonly name = 'GitError';
}

/** The one door to git. Resolves to its standard output, less one final line feed. */
export async function git(args: readonly string[], options: GitOptions = {}): Promise<string> {
  const result = await run(args, options, MAX_OUTPUT_BYTES);
  if (result.error) throw failure(args, options, result);
  return decode(result.stdout, options).replace(/\n$/, '');
}

/** Gives nothing if git exits with any error, as for a missing object or repository. A git that is missing or killed throws. */
export async function askGit(args: readonly string[], options: GitOptions = {}): Promise<string | undefined> {
  const result = await run(args, options, MAX_OUTPUT_BYTES);
  if (result.error && typeof result.error.code !== 'number') throw failure(args, options, result);
  return result.error ? undefined : decode(result.stdout, options).replace(/\n$/, '');
}

/** Reads at most so many bytes of output, and ends git there. */
export async function gitHead(args: readonly string[], options: GitOptions, maxBytes: number) {
  const result = await run(args, options, maxBytes + 1);
  const truncated = result.stdout.length > maxBytes;
  if (result.error && !truncated) throw failure(args, options, result);
  return {text: decode(result.stdout.subarray(0, maxBytes), options), truncated};
}

export interface RefUpdate {
  ref: string;
  /** Where the ref must be, or nothing for one that must not exist. */
  from: string | undefined;
  to: string;
  /** For the reflog. */
  note: string;
}

/** Locks a ref, does some work, and moves the ref only if that succeeds. A daemon that dies leaves it unmoved and free. */
export async function moveRefAround(cwd: string, {ref, from, to, note}: RefUpdate, work: () => Promise<unknown>) {
  const args = ['update-ref', '-m', note, '--stdin'];
  const {child, outcome} = start(args, {cwd}, MAX_OUTPUT_BYTES);
  const isLocked = new Promise<boolean>((resolve) => {
    let said = '';
    child.stdout?.on('data', (bytes: Buffer) => (said += bytes.toString()).includes('prepare: ok') && resolve(true));
    void outcome.then(() => resolve(false));
  });

  child.stdin?.write(`start\n${from ? `update ${ref} ${to} ${from}` : `create ${ref} ${to}`}\nprepare\n`);
  try {
    if (await isLocked) await work().then(() => child.stdin?.write('commit\n'));
  } finally {
    child.stdin?.end();
    await outcome;
  }
  const result = await outcome;
  if (result.error) throw failure(args, {cwd}, result);
}

/** Serves one fetch from a repository, to whoever is at the other end. Any commit may be asked for by its ID. */
export function serveFetch(repository: string, peer: Duplex, environment: Record<string, string> = {}): void {
  const args = [...settingsFor({config: ['uploadpack.allowAnySHA1InWant=true']}), 'upload-pack', '--', repository];
  const child = spawn('git', args, {env: environmentFor({environment}), stdio: ['pipe', 'pipe', 'ignore']});
  child.on('error', (error) => peer.destroy(error));
  // It may exit before it has read all.
  child.stdin.on('error', () => undefined);
  peer.once('close', () => child.kill()).pipe(child.stdin);
  child.stdout.pipe(peer);
}

/** Splits the output of a `-z` option. */
export function splitZ(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

function settingsFor({config = []}: GitOptions): string[] {
  return [...NO_HELPERS, ...config].flatMap((setting) => ['-c', setting]);
}

function environmentFor({isolated, environment}: GitOptions): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  return {
    ...Object.fromEntries(inherited),
    ...(helperFolders.size > 0 && {PATH: [process.env.PATH, ...helperFolders].join(delimiter)}),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
    ...(isolated && {GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1'}),
    ...environment,
  };
}

/** It uses no execa, which would cost the daemon three times as much for each of its many short calls. */
function start(args: readonly string[], options: GitOptions, maxBytes: number) {
  const {cwd, signal} = options;
  const limits = {maxBuffer: Math.max(maxBytes, MAX_ERROR_BYTES), timeout: DEADLINE_MS};
  const settings = {cwd, signal, env: environmentFor(options), encoding: 'buffer', ...limits} as const;
  const running = execFileAsync('git', [...settingsFor(options), ...args], settings);
  const {child} = running;
  children.add(child);
  // It may exit before it has read all.
  child.stdin?.on('error', () => undefined);
  const outcome = running
    .catch((error: ExecFileException & Pick<Outcome, 'stdout' | 'stderr'>) => ({...error, error}))
    .finally(() => children.delete(child));
  return {child, outcome: outcome as Promise<Outcome>};
}

function run(args: readonly string[], options: GitOptions, maxBytes: number): Promise<Outcome> {
  const {child, outcome} = start(args, options, maxBytes);
  child.stdin?.end(options.input && Buffer.from(options.input, options.encoding));
  return outcome;
}

function decode(bytes: Buffer, {encoding}: GitOptions): string {
  return bytes.toString(encoding);
}

function failure(args: readonly string[], {cwd}: GitOptions, {stderr, error}: Outcome): GitError {
  const command = args[0] === '--git-dir' ? args[2] : args[0];
  const absence = cwd === undefined || existsSync(cwd) ? 'git is not installed' : `there is no folder ${cwd}`;
  const cause = error?.code === 'ENOENT' ? absence : stderr.toString().trim().slice(-2000) || ending(error);
  return new GitError(redactUrls(`git ${command}: ${cause}`));
}

function ending({code, signal, killed, message}: Partial<ExecFileException> = {}): string {
  if (typeof code === 'number') return `it exited with ${code}`;
  if (signal) return killed ? 'it took too long' : `it was ended by ${signal}`;
  return String(message);
}
