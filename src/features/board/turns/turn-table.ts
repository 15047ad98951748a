import {rmSync} from 'node:fs';
import type {Turn} from '../../../../daemon-client/records/role.ts';
import type {Store, Value} from '../../../platform/store/store.ts';
import {agentFiles, runFiles} from '../../agents/agent-files.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {RunRow} from '../../agents/rows.ts';

/** It has the ID of its run. */
export interface TurnRow extends Omit<Turn, 'bead'> {
  bead: number | null;
  /** That of the claim under which it works, if it has one. */
  fence: number | null;
  /** The last letter in its prompt. */
  letter: number | null;
  /** It was handed to the operator, so the next one starts every count afresh. */
  escalated: number;
  has_log: number;
}

/** The stored turns, and the logs in their runs' folders. */
export class TurnTable {
  readonly #stateFolder: string;
  readonly #store: Store;
  readonly #agents: AgentTable;
  #running: readonly TurnRow[] | undefined;

  constructor(stateFolder: string, store: Store, agents: AgentTable) {
    this.#stateFolder = stateFolder;
    this.#store = store;
    this.#agents = agents;
  }

  where(condition: string, ...values: Value[]): TurnRow[] {
    return this.#store.all<TurnRow>(`SELECT * FROM turns WHERE ${condition} ORDER BY rowid`, ...values);
  }

  find(id: string): TurnRow | undefined {
    return this.where('id = ?', id)[0];
  }

  /** Asked twice a second, so it is kept. */
  running(): readonly TurnRow[] {
    return (this.#running ??= this.where('ended_at IS NULL'));
  }

  withLogs(project: string, role: string): TurnRow[] {
    return this.where('project = ? AND role = ? AND has_log = 1', project, role);
  }

  add(
    turn: Pick<TurnRow, 'id' | 'project' | 'role' | 'tool' | 'agent_id' | 'bead' | 'fence' | 'letter' | 'cause'>,
  ): void {
    const now = new Date().toISOString();
    this.#store.insert('turns', {
      ...turn,
      status: 'running',
      escalated: 0,
      has_log: 1,
      started_at: now,
      heartbeat_at: now,
    });
    this.#running = undefined;
  }

  update(id: string, change: Partial<TurnRow>): void {
    this.#store.update('turns', id, change);
    this.#running = undefined;
  }

  runOf({id}: TurnRow): RunRow {
    return this.#agents.runsWhere('id = ?', id)[0] as RunRow;
  }

  filesOf(turn: TurnRow) {
    return runFiles(agentFiles(this.#stateFolder, {project: turn.project, id: turn.agent_id}), this.runOf(turn));
  }

  keepLastLogs(project: string, role: string, most: number): void {
    for (const turn of this.withLogs(project, role).slice(0, -most)) {
      if (turn.ended_at === null) continue;
      rmSync(this.filesOf(turn).folder, {recursive: true, force: true});
      this.#store.transaction(() => {
        this.#store.update('runs', turn.id, {prompt: ''});
        this.update(turn.id, {has_log: 0});
      });
    }
  }

  record({
    id,
    project,
    role,
    tool,
    agent_id,
    bead,
    cause,
    status,
    detail,
    started_at,
    heartbeat_at,
    ended_at,
  }: TurnRow): Turn {
    const beadId = this.#store.get<{id: string}>('SELECT id FROM beads WHERE key = ?', bead)?.id ?? null;
    return {id, project, role, tool, agent_id, bead: beadId, cause, status, detail, started_at, heartbeat_at, ended_at};
  }
}
