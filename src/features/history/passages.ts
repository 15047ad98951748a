import type {Hit} from '../../../daemon-client/records/history.ts';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import {entryText, transcriptEntries} from '../../platform/transcripts/index.ts';
import {agentFiles} from '../agents/agent-files.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {ForkTable} from '../agents/forks/fork-table.ts';
import type {AgentRow} from '../agents/rows.ts';
import {bootstrapLog, capturePane, HISTORY_LINES, joinRuns, savedOutput} from '../agents/run-output.ts';

const TRANSCRIPT_BYTES = 32 * 1024 * 1024;

/** A text that is searched as a whole. It is as it was written: neither redacted nor safe for a terminal. */
export type Passage = {text: string} & Partial<Pick<Hit, 'part' | 'fork' | 'at'>>;

export interface Needs {
  stateFolder: string;
  agents: AgentTable;
  forks: ForkTable;
  hosts: Hosts;
}

/** Gives passages oldest first. It may pass over any text in which `clue` finds nothing. */
type Source = (agent: AgentRow, needs: Needs, clue: RegExp | undefined) => Iterable<Passage> | AsyncIterable<Passage>;

export const passagesOf: Record<Hit['source'], Source> = {
  goal: ({goal}) => [{text: goal}],

  async *log(agent, {stateFolder, agents, hosts}) {
    const files = agentFiles(stateFolder, agent);
    yield {part: 'start-up', text: bootstrapLog(files)};
    const run = agents.runOf(agent.id);
    const live = await capturePane(hosts, run, {history: HISTORY_LINES});
    yield {part: 'output', text: live === undefined ? savedOutput(files) : joinRuns(savedOutput(files), run, live)};
  },

  async *transcript(agent, {forks}, clue) {
    const range = {maxBytes: TRANSCRIPT_BYTES, clue};
    for await (const entry of agent.transcript ? transcriptEntries(agent.transcript, range) : []) {
      yield {part: entry.role, at: entry.at, text: entryText(entry)};
    }
    for (const {number, transcript, created_at: forkedAt} of forks.where('agent_id = ?', agent.id)) {
      for await (const entry of transcript ? transcriptEntries(transcript, range) : []) {
        // A fork's transcript starts with a copy of the agent's.
        if (entry.at && entry.at < forkedAt) continue;
        yield {part: entry.role, at: entry.at, fork: number, text: entryText(entry)};
      }
    }
  },
};
