import pLimit from 'p-limit';
import type {DecisionPoint} from '../../../daemon-client/records/decision-point.ts';
import type {Diff} from '../../../daemon-client/records/diff.ts';
import {oneLine} from '../../../daemon-client/text.ts';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import {askGit} from '../../platform/git/git.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';
import type {Store} from '../../platform/store/store.ts';
import {agentFiles} from '../agents/agent-files.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import {savedEnvironmentIfAny} from '../agents/environment.ts';
import type {AgentRow} from '../agents/rows.ts';
import {capturePane, lastLines, savedOutput} from '../agents/run-output.ts';
import type {CheckoutRow} from '../checkouts/checkout-row.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import {compare, type DiffView, type Span} from '../checkouts/comparison.ts';
import {diffBase} from '../checkouts/diff-base.ts';
import {changedFiles, patchBetween, sumOf} from '../checkouts/diff.ts';
import {excerpter, type Excerpter} from './excerpt.ts';
import {CAPTURE, findPoint, pointsOf, type HANDOFF, type Point} from './points.ts';
import {sessionsAt, sessionText} from './session.ts';

const LONGEST_SUMMARY = 200;
const LONGEST_DIFF = 4000;
const PATCH_BYTES_READ = 16 * 1024;
const SCREEN = {lines: 30, width: 130};
const DIFFS_AT_ONCE = 4;

interface Needs {
  stateFolder: string;
  store: Store;
  agents: AgentTable;
  checkouts: Checkouts;
  hosts: Hosts;
}

export type Moment = Pick<Point, 'at' | 'kind'>;

type CaptureReason = typeof CAPTURE | typeof HANDOFF;

interface CaptureRow {
  note: string;
  /** It stands in for the session of a program that keeps no transcript. */
  screen: string;
}

/** The points to which an agent's work can be taken back. They are its checkpoints and commits, so little is stored here. */
export class DecisionPoints {
  /** The ID of the bead that an agent was working on. A higher feature can tell. */
  beadAt: (agent: AgentRow, moment: Moment) => string | null = () => null;
  readonly #needs: Needs;
  readonly #capturing = new KeyedQueue();
  readonly #diffing = pLimit(DIFFS_AT_ONCE);

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** As of the last checkpoint. */
  of({checkout_id: id}: AgentRow): Promise<Point[]> {
    const {checkouts} = this.#needs;
    checkouts.refuseIfPruned(id);
    return pointsOf(checkouts.get(id), checkouts.kept.of(id));
  }

  async find(agent: AgentRow, text: string): Promise<Point> {
    return findPoint(await this.of(agent), text, agent);
  }

  /** Captures of one checkout take turns, so that each finds its own checkpoint. */
  capture(agent: AgentRow, reason: CaptureReason, note = ''): Promise<Point> {
    return this.#capturing.run(agent.checkout_id, () => this.#capture(agent, reason, note));
  }

  /** What a turn or a commit changed. For the other kinds, all the work that had not landed. */
  async diff(agent: AgentRow, point: Point, view: DiffView): Promise<Diff> {
    const checkout = this.#needs.checkouts.get(agent.checkout_id);
    return compare(checkout.canonical, await this.#spanOf(checkout, point), view);
  }

  async #capture(agent: AgentRow, reason: CaptureReason, note: string): Promise<Point> {
    const {store, agents, checkouts} = this.#needs;
    const id = agent.checkout_id;
    await checkouts.current(id);
    const screen = await this.screenOf(agent);
    await checkouts.keep(id, reason);

    const number = checkouts.kept.of(id).findLast((checkpoint) => checkpoint.reason === reason)?.number ?? 0;
    const point = await this.find(agent, `capture-${number}`);
    const text = oneLine(this.excerpterFor(agent)(note, LONGEST_SUMMARY));
    agents.together(() => {
      store.insert('captures', {checkout_id: id, number, note: text, screen});
      if (reason === CAPTURE)
        agents.tell(agent, 'agent.captured', `has a new decision point, ${point.id} ${text}`.trim());
    });
    return point;
  }

  /** The points must be in order. */
  async describe(agent: AgentRow, points: readonly Point[], {excerpts = true} = {}): Promise<DecisionPoint[]> {
    const {store, checkouts} = this.#needs;
    const checkout = checkouts.get(agent.checkout_id);
    const excerpt = this.excerpterFor(agent);
    const moments = points.map(({at, kind}) => ({at, endsTurn: kind === 'turn'}));
    const sessions = await sessionsAt(agent.transcript, moments);

    const described = points.map(async (point, index): Promise<DecisionPoint> => {
      const {number = 0, ...shown} = point;
      const session = sessions[index] ?? {prompt: undefined, entries: []};
      const sql = 'SELECT note, screen FROM captures WHERE checkout_id = ? AND number = ?';
      const capture = store.get<CaptureRow>(sql, checkout.id, number);
      const summary = point.kind === 'turn' ? (session.prompt ?? '') : capture?.note || point.summary;
      return {
        ...shown,
        agent_id: agent.id,
        bead: this.beadAt(agent, point),
        summary: oneLine(excerpt(summary, LONGEST_SUMMARY)),
        branch: checkout.branch,
        diff_excerpt: '',
        session_excerpt: excerpts ? sessionText(session, excerpt) || (capture?.screen ?? '') : '',
        ...(excerpts && (await this.#diffing(() => this.#diffOf(checkout, point, excerpt)))),
      };
    });
    return Promise.all(described);
  }

  async describeOne(agent: AgentRow, point: Point): Promise<DecisionPoint> {
    const [described] = await this.describe(agent, [point]);
    if (!described) throw new Error(`${point.id} could not be described`);
    return described;
  }

  excerpterFor(agent: AgentRow): Excerpter {
    return excerpter(savedEnvironmentIfAny(agentFiles(this.#needs.stateFolder, agent)));
  }

  /** The end of what its terminal shows, redacted. */
  async screenOf(agent: AgentRow): Promise<string> {
    const {stateFolder, agents, hosts} = this.#needs;
    const live = await capturePane(hosts, agents.runOf(agent.id), {history: SCREEN.lines});
    const shown = lastLines(live ?? savedOutput(agentFiles(stateFolder, agent)), SCREEN.lines);
    return this.excerpterFor(agent)(shown, SCREEN.lines * SCREEN.width);
  }

  async #diffOf(checkout: CheckoutRow, point: Point, excerpt: Excerpter) {
    const {from, to} = await this.#spanOf(checkout, point);
    const [files, {patch, truncated}] = await Promise.all([
      changedFiles(checkout.canonical, from, to),
      patchBetween(checkout.canonical, from, to, {maxBytes: PATCH_BYTES_READ, binary: false}),
    ]);
    return {changes: sumOf(files), diff_excerpt: excerpt(truncated ? `${patch}…` : patch, LONGEST_DIFF)};
  }

  async #spanOf(checkout: CheckoutRow, {kind, turn, checkpoint}: Point): Promise<Span> {
    if (turn) return this.#needs.checkouts.kept.spanOfTurn(checkout, turn);
    const parent = ['--git-dir', checkout.canonical, 'rev-parse', '--verify', `${checkpoint}^`];
    const from = kind === 'commit' ? await askGit(parent) : undefined;
    return {from: from ?? (await diffBase(checkout, checkpoint)), to: checkpoint};
  }
}
