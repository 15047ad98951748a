import {redactSecrets} from '../../../platform/guard/redact.ts';
import {transcriptOf} from '../../../platform/runtimes/gemini/transcript.ts';
import {lineReader} from '../../../platform/transcripts/index.ts';
import {readLines, type Position} from '../../../platform/usage/lines.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {savedEnvironment} from '../../agents/environment.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {withOwnHome} from '../../agents/sandbox/enclosure.ts';
import {isSandboxed} from '../../agents/sandbox/terms.ts';
import {scrubberFor} from '../../history/agent-scrub.ts';
import type {Shared} from '../below.ts';
import type {Traces} from './trace.ts';
import {NOT_BEGUN, standingAfter, stepsOf, type Standing} from './transcript-steps.ts';
import type {WorkerRow, Workers} from './workers.ts';

const START: Position = {offset: 0, isInGiantLine: false};
/** Far more than a line of the trace shows, and little enough to redact quickly. */
const READ_OF_A_STEP = 8192;

/** How far a worker has been followed. It is stored with the lines that it has led to. */
export interface Cursor extends Standing {
  path: string | null;
  position: Position;
  note: string | null;
}

type Needs = Pick<Shared, 'stateFolder' | 'log' | 'agents' | 'checkouts' | 'mailbox'> & {
  workers: Workers;
  traces: Traces;
};

export function cursorOf({cursor}: WorkerRow): Cursor {
  return cursor ? (JSON.parse(cursor) as Cursor) : {...NOT_BEGUN, path: null, position: START, note: null};
}

/** Turns a worker's transcript, notes and steering into its trace. */
export class Follower {
  readonly #needs: Needs;
  /** By worker. Gemini CLI writes a message more than once, and a reader remembers which it has had. */
  readonly #readers = new Map<string, ReturnType<typeof lineReader>>();

  constructor(needs: Needs) {
    this.#needs = needs;
    needs.workers.on('changed', (id) => {
      if (this.#readers.has(id) && needs.workers.get(id).phase !== 'active') this.#readers.delete(id);
    });
  }

  /** Reads at most a MiB. */
  follow(id: string): {hasMore: boolean} {
    const {agents, workers, traces} = this.#needs;
    const [agent, worker] = [agents.get(id), workers.get(id)];
    if (agent.type === 'gemini' && !agent.transcript) this.#findTranscript(agent);
    this.#traceSteering(agent);

    const before = cursorOf(worker);
    const {cursor, steps, hasMore} = this.#read(agent, before);
    if (agent.note && agent.note !== before.note) steps.push(`note: ${agent.note}`);
    const stored = JSON.stringify({...cursor, note: agent.note});
    if (stored === worker.cursor) return {hasMore};

    const scrub = this.scrubberOf(agent);
    agents.together(() => {
      for (const step of steps) traces.add(id, scrub(step.slice(0, READ_OF_A_STEP)));
      workers.update(worker, {cursor: stored});
    });
    return {hasMore};
  }

  catchUp(id: string): void {
    while (this.follow(id).hasMore);
  }

  scrubberOf(agent: AgentRow): (text: string) => string {
    const scrub = scrubberFor(this.#needs.stateFolder, agent);
    return (text) => scrub(redactSecrets(text));
  }

  #read({id, transcript: path}: AgentRow, before: Cursor): {cursor: Cursor; steps: string[]; hasMore: boolean} {
    const position = path === before.path ? before.position : START;
    const found = path === null ? undefined : readLines(path, position);
    if (!found) return {cursor: before, steps: [], hasMore: false};

    const read = this.#readers.get(id) ?? lineReader();
    this.#readers.set(id, read);
    const lines = found.lines.map(({text}) => read(text));
    const now = new Date().toISOString();
    const standing = lines.reduce<Standing>((soFar, entries) => standingAfter(soFar, entries, now), before);
    return {
      cursor: {...before, ...standing, path, position: found.next},
      steps: lines.flat().flatMap(stepsOf),
      hasMore: found.hasMore && found.next.offset > position.offset,
    };
  }

  #traceSteering(agent: AgentRow): void {
    const {mailbox, traces} = this.#needs;
    for (const {id, status, reason, body} of mailbox.where("agent_id = ? AND kind = 'steer' AND settled", agent.id)) {
      if (traces.has(agent.id, id)) continue;
      const fate = status === 'accepted' ? 'acknowledged' : `not acknowledged (${reason})`;
      traces.add(agent.id, this.scrubberOf(agent)(`steering ${fate}: ${body.slice(0, READ_OF_A_STEP)}`), id);
    }
  }

  /** Gemini CLI has no hook that would name it. */
  #findTranscript(agent: AgentRow): void {
    const {stateFolder, log, agents, checkouts} = this.#needs;
    if (!agent.session_id) return;
    const files = agentFiles(stateFolder, agent);
    const environment = isSandboxed(agent) ? withOwnHome(savedEnvironment(files), files) : savedEnvironment(files);
    transcriptOf({id: agent.session_id}, {checkout: checkouts.get(agent.checkout_id).folder, environment})
      .then((transcript) => transcript && agents.update(agent.id, {transcript}))
      .catch((err: unknown) => log.warn({err, agent: agent.id}, 'a transcript could not be found'));
  }
}
