import {watch, type FSWatcher} from 'node:fs';
import {basename} from 'node:path';
import type {Logger} from 'pino';
import {duration} from '../../../../daemon-client/text.ts';
import {turnProgressAt} from '../../../platform/turns/index.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Directory} from '../../agents/directory.ts';
import type {Lifecycle} from '../../agents/lifecycle.ts';
import type {Monitor} from '../../agents/monitor.ts';
import {hasPane, type AgentRow} from '../../agents/rows.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {Rulebook} from '../rulebook.ts';
import type {TurnRow, TurnTable} from './turn-table.ts';

const HEARTBEAT_SAVED_EVERY_MS = 5000;
const LONGEST_UNLOOKED_MS = 60_000;

/** Its times are by the steady clock, so neither a laptop's sleep nor a new daemon ends a turn. */
interface Course {
  /** It changes with every sign of progress. */
  signs: string;
  progressAt: number;
  tickedAt: number;
  lookedAt: number;
  /** Without the time for which it was paused or waited for an answer. */
  ranMs: number;
  isBusy: boolean;
  exitWatcher: FSWatcher | undefined;
}

interface Needs {
  log: Logger;
  agents: AgentTable;
  directory: Directory;
  checkouts: Checkouts;
  lifecycle: Lifecycle;
  monitor: Monitor;
  rulebook: Rulebook;
  turns: TurnTable;
}

/** Takes each turn's heartbeat from what it is seen to do, and ends one that has stopped doing anything. */
export class Timekeeper {
  readonly #needs: Needs;
  readonly #courses = new Map<string, Course>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  tick = (): void => {
    const {agents, turns, log} = this.#needs;
    const running = turns.running();
    for (const [id, {exitWatcher}] of this.#courses) {
      if (running.some((turn) => turn.id === id)) continue;
      exitWatcher?.close();
      this.#courses.delete(id);
    }
    for (const turn of running.filter((one) => hasPane(turns.runOf(one)))) {
      const course = this.#courses.get(turn.id) ?? this.#begin(turn);
      if (course.isBusy) continue;
      course.isBusy = true;
      this.#follow(turn, agents.get(turn.agent_id), course)
        .catch((err: unknown) => log.warn({err, agent: turn.agent_id}, 'a turn could not be timed'))
        .finally(() => (course.isBusy = false));
    }
  };

  #begin(turn: TurnRow): Course {
    const now = performance.now();
    const ranMs = Math.max(
      0,
      Date.parse(turn.heartbeat_at) - Date.parse(String(this.#needs.turns.runOf(turn).launched_at)),
    );
    const course = {
      signs: '',
      progressAt: now,
      tickedAt: now,
      lookedAt: now,
      ranMs,
      isBusy: false,
      exitWatcher: this.#watchExit(turn),
    };
    this.#courses.set(turn.id, course);
    return course;
  }

  /** The next role is waiting for this checkout. Without a watcher, the monitor's own tick still finds the exit. */
  #watchExit(turn: TurnRow): FSWatcher | undefined {
    const {turns, monitor, log} = this.#needs;
    const {folder, exit} = turns.filesOf(turn);
    const warn = (err: unknown) => void log.warn({err}, "a turn's folder cannot be watched");
    try {
      return watch(folder, {persistent: false}, (_, name) => name === basename(exit) && monitor.hurry()).on(
        'error',
        warn,
      );
    } catch (error) {
      return warn(error);
    }
  }

  async #follow(turn: TurnRow, agent: AgentRow, course: Course): Promise<void> {
    const {checkouts, directory, lifecycle, rulebook, turns} = this.#needs;
    const {no_progress_secs: patienceSecs, ceiling_secs: ceilingSecs} = rulebook.of(turn.project).turns;
    const now = performance.now();
    const isHeldUp = agent.state === 'paused' || agent.activity === 'asking' || agent.intent !== null;
    if (isHeldUp) course.progressAt = now;
    else course.ranMs += now - course.tickedAt;
    course.tickedAt = now;

    const isOverdue = now - course.progressAt > patienceSecs * 1000;
    const unlookedMs = now - Math.max(course.progressAt, course.lookedAt);
    if (isOverdue || unlookedMs > Math.min(LONGEST_UNLOOKED_MS, patienceSecs * 250)) {
      course.lookedAt = now;
      await checkouts.refresh(agent.checkout_id).catch(() => false);
    }
    const printedAt = turnProgressAt(turns.filesOf(turn).folder);
    const signs = [
      printedAt,
      directory.calledAt.get(agent.id),
      checkouts.get(agent.checkout_id).last_checkpoint,
    ].join();
    const hasProgressed = signs !== course.signs;
    if (hasProgressed) {
      Object.assign(course, {signs, progressAt: now});
      this.#beat(turn);
    }

    const lapse = isOverdue && !hasProgressed ? `it showed no progress for ${duration(patienceSecs)}` : undefined;
    const detail = course.ranMs > ceilingSecs * 1000 ? `it ran for over ${duration(ceilingSecs)}` : lapse;
    const reason = turn.status === 'timed_out' ? turn.detail : detail;
    if (!reason || isHeldUp || turns.find(turn.id)?.ended_at !== null) return;
    turns.update(turn.id, {status: 'timed_out', detail: reason});
    await lifecycle.fail(agent.id, {reason}, turn.id);
  }

  #beat({id, heartbeat_at: savedAt}: TurnRow): void {
    if (Math.abs(Date.now() - Date.parse(savedAt)) < HEARTBEAT_SAVED_EVERY_MS) return;
    this.#needs.turns.update(id, {heartbeat_at: new Date().toISOString()});
  }
}
