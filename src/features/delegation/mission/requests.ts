import {rmSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod';
import type {Output} from '../../../../daemon-client/catalog/index.ts';
import {LONGEST_PROMPT_BYTES, originOfPrompt, UNSENT_PROMPTS} from '../../../../daemon-client/prompt-origin.ts';
import {parseJson} from '../../../platform/files/parse-json.ts';
import {isBorrowed} from '../../../platform/hosts/terminal-host.ts';
import {agentFiles, runFiles} from '../../agents/agent-files.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {MessageRow} from '../../messages/mailbox.ts';
import type {Shared} from '../below.ts';
import {contextOf} from './context.ts';
import type {MissionFolders} from './folders.ts';
import {addToJournal, isInJournal, type UserRequest} from './journal.ts';
import {filesBelow, readStart} from './safe-files.ts';

const MOST_UNSENT = 1000;
/** A slash command is an order to the CLI, and no turn of the model's. */
const FROM_OPERATOR = `SELECT rowid, body, created_at, status FROM messages
  WHERE agent_id = ? AND rowid > ? AND sender = 'the operator' AND kind != 'command' ORDER BY rowid`;

const unsentPrompt = z.object({at: z.iso.datetime(), text: z.string()});

type Needs = Pick<Shared, 'stateFolder' | 'store' | 'agents' | 'lineage' | 'missions'> & {folders: MissionFolders};

/** Finds the operator's own turns among all that an orchestrator is told, and journals each once. */
export class Requests {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** For a prompt that the agent's CLI is about to give its model. */
  hearPrompt(id: string, prompt: UserRequest): Output<'agi.request'> {
    const {agents, missions, folders} = this.#needs;
    if (!missions.isInMode(id)) return {is_user_turn: false, context: null};
    this.hearUnsent(id);
    const isUserTurn = this.#hear(id, prompt);
    const isWake = originOfPrompt(prompt.text) === 'scheduler';
    return {is_user_turn: isUserTurn, context: isWake ? null : contextOf(folders.find(id), agents.get(id).type).text};
  }

  /** Takes the prompts that a hook left behind because no daemon answered. */
  hearUnsent(id: string): void {
    const {stateFolder, agents, missions} = this.#needs;
    const folder = join(runFiles(agentFiles(stateFolder, agents.get(id)), agents.runOf(id)).folder, UNSENT_PROMPTS);
    for (const file of filesBelow(folder, MOST_UNSENT).files.filter((name) => name.endsWith('.json'))) {
      // JSON may take six bytes for one.
      const json = readStart(folder, file, 6 * LONGEST_PROMPT_BYTES)?.bytes.toString() ?? '';
      const prompt = unsentPrompt.safeParse(parseJson(json)).data;
      if (prompt && missions.isInMode(id)) this.#hear(id, prompt);
      rmSync(join(folder, file), {force: true});
    }
  }

  /** A message counts from when it is posted, so that it ends a wait at once, whatever the agent's CLI. */
  hearMessages(id: string): void {
    const {store, missions} = this.#needs;
    const mission = missions.find(id);
    if (!mission || mission.status === 'off') return;
    type Row = Pick<MessageRow, 'body' | 'created_at' | 'status'> & {rowid: number};
    for (const {rowid, body, created_at: at, status} of store.all<Row>(FROM_OPERATOR, id, mission.heard_up_to)) {
      const isNew = status !== 'undelivered' && this.#journal(id, {at, text: body});
      store.transaction(() => {
        missions.remember(id, {heard_up_to: rowid});
        if (isNew || status === 'queued') this.#beginUserTurn(id);
      });
    }
  }

  /** What was said to an agent before it became an orchestrator is not journalled. */
  skipEarlier(id: string): void {
    const {store, agents, missions} = this.#needs;
    const {activity, run_id: run} = agents.get(id);
    const latest = store.get<{rowid: number | null}>('SELECT max(rowid) AS rowid FROM messages')?.rowid ?? 0;
    missions.remember(id, {heard_up_to: latest, ...(activity !== 'unknown' && {prompted_run: run})});
  }

  /** The goal is the first request. A successor has it already, unless it was given another. */
  journalGoal(id: string): void {
    const {agents, lineage, missions} = this.#needs;
    const agent = agents.get(id);
    const predecessor = lineage.originOf(id)?.from_agent_id;
    const isInherited = predecessor && missions.find(predecessor) && agents.get(predecessor).goal === agent.goal;
    if (agent.goal && !isInherited && !isBorrowed(agent)) this.#journal(id, {at: agent.created_at, text: agent.goal});
  }

  /** Returns whether the operator typed it. */
  #hear(id: string, prompt: UserRequest): boolean {
    const {agents, missions} = this.#needs;
    const agent = agents.get(id);
    const isFirstOfRun = missions.find(id)?.prompted_run !== agent.run_id;
    if (isFirstOfRun) missions.remember(id, {prompted_run: agent.run_id, first_prompt_at: prompt.at});
    // By its time, a first prompt that comes twice is still known as the first.
    const isFirst = missions.find(id)?.first_prompt_at === prompt.at;
    if (originOfPrompt(prompt.text) !== 'user' || (isFirst && isLaunchPrompt(agent, prompt.text))) return false;
    if (this.#journal(id, prompt)) this.#beginUserTurn(id);
    return true;
  }

  /** Returns false for a repeat. A journal that cannot be written does not undo the turn. */
  #journal(id: string, request: UserRequest): boolean {
    const {folders} = this.#needs;
    const isRepeat = folders.attempt(id, () => {
      const folder = folders.open(id);
      if (isInJournal(folder, request)) return true;
      addToJournal(folder, request);
      folders.keep(id);
      return false;
    });
    return !isRepeat;
  }

  #beginUserTurn(id: string): void {
    const {store, missions} = this.#needs;
    missions.setStatus(id, 'on', 'the operator has spoken to it again');
    store.afterCommit(() => missions.emit('userTurn', id));
  }
}

/** A launch with no conversation repeats the goal. Were that a user's turn, a crash would resume a stopped run. */
function isLaunchPrompt(agent: AgentRow, prompt: string): boolean {
  // A CLI may tidy what it is given.
  const essence = (text: string) => text.replace(/^\s*Task: |[\s\p{C}]+/gu, '');
  return !isBorrowed(agent) && essence(prompt) === essence(`${agent.goal}${agent.brief ?? ''}`);
}
