import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {closeSync, mkdirSync, openSync, readdirSync, readlinkSync, rmSync, statSync, symlinkSync} from 'node:fs';
import {uptime} from 'node:os';
import {join} from 'node:path';
import {lookUp} from '../../files/look-up.ts';
import type {Answer, Answered, Dialog, Reading} from '../../screens/reading.ts';
import {USUAL_PACE, watch} from '../../screens/watch.ts';
import {HostError} from '../terminal-host.ts';
import type {PaneHandle, PaneRequest, PaneStatus, Survey, TerminalHost} from '../terminal-host.ts';
import {hasReader, makePipe, sendLine} from './input-pipe.ts';
import {OutputFile, outputPath, savedConversation} from './output-file.ts';
import {asText, type Entry, type Protocol} from './protocol.ts';

const inputPath = (folder: string) => join(folder, 'input');
const handleOf = (run: string): PaneHandle => ({host: 'none', server: '', session: run, pane: run});

function noTerminal(): never {
  throw new HostError('it runs with no terminal');
}

/**
 * Runs a program that speaks in lines, with no terminal and no server. Its input is a named pipe and its output a file,
 * both in the run's folder, so it outlives the daemon just as one in a pane does.
 */
export class NoPaneHost implements TerminalHost {
  /** Holds a link to the folder of each run that has not been closed. */
  readonly #links: string;
  readonly #newProtocol: (folder: string) => Protocol;
  readonly #outputs = new Map<string, OutputFile>();

  constructor(links: string, newProtocol: (folder: string) => Protocol) {
    this.#links = links;
    this.#newProtocol = newProtocol;
  }

  async launch({run, argv: [program = '', ...args], folder}: PaneRequest): Promise<PaneHandle> {
    if (!folder) throw new Error('A run with no pane needs a folder');
    if (hasReader(inputPath(folder))) return handleOf(run);

    mkdirSync(this.#links, {recursive: true, mode: 0o700});
    rmSync(join(this.#links, run), {force: true});
    symlinkSync(folder, join(this.#links, run));
    const input = await makePipe(inputPath(folder));
    const output = openSync(outputPath(folder), 'a', 0o600);
    try {
      // The agent brings its own environment.
      const env = {PATH: process.env.PATH, HOME: process.env.HOME};
      const child = spawn(program, args, {stdio: [input, output, output], detached: true, cwd: '/', env});
      child.unref();
      await once(child, 'spawn');
    } finally {
      closeSync(input);
      closeSync(output);
    }
    return handleOf(run);
  }

  survey(): Promise<Survey> {
    const runs = lookUp(this.#links) ? readdirSync(this.#links) : [];
    const panes = new Map<string, PaneStatus>();
    for (const run of runs.filter((name) => hasReader(inputPath(join(this.#links, name))))) {
      const printedAt = statSync(outputPath(join(this.#links, run)), {throwIfNoEntry: false})?.mtimeMs ?? 0;
      panes.set(run, {handle: handleOf(run), outputAt: Math.floor(printedAt / 1000), rows: 0, isShown: true});
    }
    const wereLostInReboot = panes.size === 0 && runs.length > 0 && runs.every((run) => this.#predatesBoot(run));
    return Promise.resolve(wereLostInReboot ? {kind: 'no_server'} : {kind: 'known', panes});
  }

  // eslint-disable-next-line @typescript-eslint/require-await -- a failure must be a rejection, as with any host
  async capture({pane}: PaneHandle): Promise<string> {
    return asText(this.#output(pane).catchUp().entries);
  }

  // eslint-disable-next-line @typescript-eslint/require-await -- as above
  async read({pane}: PaneHandle): Promise<Reading> {
    return this.#output(pane).catchUp().reading();
  }

  async answer(handle: PaneHandle, dialog: Dialog, answer: Answer): Promise<Answered> {
    const lineNow = () => this.#output(handle.pane).catchUp().answer(dialog, answer);
    const line = lineNow();
    if (line === undefined) return {outcome: 'gone'};
    await this.#send(handle, line);
    // An identical dialog that follows has a line of its own.
    const isTaken = await watch({read: () => this.read(handle)}, USUAL_PACE).until(() => lineNow() !== line);
    return isTaken ? {outcome: 'answered'} : {outcome: 'failed', reason: 'its program still asks'};
  }

  async interrupt(handle: PaneHandle): Promise<void> {
    const line = this.#output(handle.pane).catchUp().interrupt;
    if (line === undefined) throw new HostError('its program cannot be interrupted', {guidance: 'Stop it instead.'});
    await this.#send(handle, line);
  }

  /** What was said in a run, whether or not it is over. */
  conversation(run: string, folder: string): readonly Entry[] {
    return lookUp(join(this.#links, run)) ? this.#output(run).catchUp().entries : savedConversation(folder);
  }

  /** Its processes are ended by whoever knows them. A stream that cannot be compacted, as on a full disk, stays. */
  // eslint-disable-next-line @typescript-eslint/require-await -- as above
  async close({pane: run}: PaneHandle): Promise<void> {
    try {
      this.#output(run).compact();
    } catch (cause) {
      throw new HostError('its conversation could not be saved', {cause});
    } finally {
      this.#outputs.delete(run);
      rmSync(inputPath(join(this.#links, run)), {force: true});
      rmSync(join(this.#links, run), {force: true});
    }
  }

  shutDown = () => Promise.resolve();
  title = () => Promise.resolve('');
  press = noTerminal;
  stage = noTerminal;
  isStaged = noTerminal;
  paste = noTerminal;
  unstage = noTerminal;
  inputPoint = noTerminal;
  resize = noTerminal;
  attachCommand = noTerminal;

  #send({pane: run}: PaneHandle, line: string): Promise<void> {
    return sendLine(inputPath(join(this.#links, run)), line);
  }

  #output(run: string): OutputFile {
    const link = join(this.#links, run);
    if (!lookUp(link)) throw new HostError('its run is over');
    const output = this.#outputs.get(run) ?? new OutputFile(readlinkSync(link), this.#newProtocol);
    this.#outputs.set(run, output);
    return output;
  }

  #predatesBoot(run: string): boolean {
    return (lookUp(join(this.#links, run))?.mtimeMs ?? Infinity) < Date.now() - uptime() * 1000;
  }
}
