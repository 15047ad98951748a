import {closeSync, constants, fstatSync, openSync, writeSync} from 'node:fs';
import {join} from 'node:path';
import {lookUp} from '../../../platform/files/look-up.ts';
import {readTail} from '../../../platform/files/read-file.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {isObserver} from '../../checkouts/git-folders.ts';
import type {Shared} from '../below.ts';
import {runtimeFolder} from '../mission/safe-files.ts';
import type {Follower} from './follower.ts';
import {steeringRecord, workerRecord} from './records.ts';
import type {TraceLine, Traces} from './trace.ts';
import type {Workers} from './workers.ts';

const MOST_LINES = 20_000;
const LONGEST_JSON = 256 * 1024;

const LOGS: Record<string, (line: TraceLine) => string> = {
  'trace.log': ({seq, text}) => `${seq} ${text}\n`,
  'events.jsonl': (line) => `${JSON.stringify(line)}\n`,
};

type Needs = Pick<Shared, 'log' | 'agents' | 'checkouts' | 'mailbox'> & {
  workers: Workers;
  traces: Traces;
  follower: Follower;
};

/** Shows the store's record of a worker in `.pi/agi/.runtime/agents/NAME/`. Nothing there is ever read back. */
export class RuntimeFiles {
  readonly #needs: Needs;
  /** By path: the last line that a log was given, and its size then. */
  readonly #logs = new Map<string, {seq: number; size: number}>();
  /** By worker: the steering whose acknowledgment has a file. */
  readonly #acknowledged = new Map<string, Set<string>>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** What an agent has put in the way of these files never holds up its worker. */
  write(id: string): void {
    try {
      this.#write(id);
    } catch (err) {
      this.#needs.log.debug({err, agent: id}, "a worker's files could not be written");
    }
  }

  #write(id: string): void {
    const {agents, checkouts, mailbox, workers, traces, follower} = this.#needs;
    const [agent, worker] = [agents.get(id), workers.get(id)];
    const checkout = checkouts.get(agent.checkout_id);
    if (isObserver(checkout) || checkout.pruned_at || !lookUp(checkout.folder)) return;
    const folderAt = (...parts: string[]) => runtimeFolder(checkout.folder, 'agents', worker.name, ...parts);
    const folder = folderAt();
    if (!folder) return;

    for (const [name, format] of Object.entries(LOGS)) this.#extend(id, join(folder, name), format);

    const steering = mailbox.where("agent_id = ? AND kind = 'steer'", id).map(steeringRecord);
    const scrubbed = <Record extends {text: string}>(one: Record) => ({
      ...one,
      text: follower.scrubberOf(agent)(one.text),
    });
    const latest = steering.at(-1);
    writeIfChanged(join(folder, 'status.json'), {
      ...workerRecord(worker, agent, traces.last(id)),
      pid: worker.phase === 'active' ? agents.runOf(id).pid : null,
      steering: latest ? scrubbed(latest) : null,
      error: worker.phase === 'failed' ? worker.reason : null,
      ...{model: agent.model, transcript: agent.transcript},
    });

    const written = this.#acknowledged.get(id) ?? new Set();
    this.#acknowledged.set(id, written);
    for (const one of steering.filter(({id: own, acknowledged}) => acknowledged && !written.has(own))) {
      const acks = folderAt('control', 'steer-ack');
      if (acks) writeIfChanged(join(acks, `${one.id}.json`), scrubbed(one));
      written.add(one.id);
    }
  }

  /** A log that is not as it was left is written afresh. */
  #extend(id: string, path: string, format: (line: TraceLine) => string): void {
    const {traces} = this.#needs;
    const known = this.#logs.get(path);
    const seq = traces.last(id)?.seq ?? 0;
    const added = known ? traces.tail(id, MOST_LINES, known.seq).map(format).join('') : '';
    if (known && appendIfUntouched(path, known.size, added)) {
      this.#logs.set(path, {seq, size: known.size + Buffer.byteLength(added)});
      return;
    }
    const whole = traces.tail(id, MOST_LINES).map(format).join('');
    writeFile(path, whole);
    this.#logs.set(path, {seq, size: Buffer.byteLength(whole)});
  }
}

function appendIfUntouched(path: string, size: number, text: string): boolean {
  let descriptor: number;
  try {
    descriptor = openSync(path, constants.O_WRONLY | constants.O_APPEND | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch {
    return false;
  }
  try {
    const found = fstatSync(descriptor);
    const isUntouched = found.isFile() && found.nlink === 1 && found.size === size;
    if (isUntouched && text) writeSync(descriptor, text);
    return isUntouched;
  } finally {
    closeSync(descriptor);
  }
}

function writeIfChanged(path: string, value: object): void {
  const text = `${JSON.stringify(value, null, 2)}\n`;
  if (readTail(path, LONGEST_JSON) !== text) writeFile(path, text);
}
