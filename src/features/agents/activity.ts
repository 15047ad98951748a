import {rmSync} from 'node:fs';
import * as z from 'zod';
import type {Agent} from '../../../daemon-client/records/agent.ts';
import {isActive, type AgentState} from '../../../daemon-client/states.ts';
import {readTail} from '../../platform/files/read-file.ts';
import {runtimes} from '../../platform/runtimes/index.ts';
import type {RunFiles} from './agent-files.ts';
import type {AgentTable} from './agent-table.ts';
import type {AgentRow} from './rows.ts';

const MAX_REPORT_BYTES = 2 * 1024 * 1024;

const hookReport = z.object({run: z.string(), at: z.iso.datetime(), payload: z.unknown()});

/** The state of a live agent follows from what it is doing. */
export function liveState({
  type,
  activity,
  question,
}: Pick<AgentRow, 'type' | 'activity' | 'question'>): [AgentState, string] {
  if (activity === 'asking') return ['waiting', question ?? 'a question'];
  if (activity === 'unknown')
    return ['running', `${type === 'command' ? 'the command' : runtimes[type].title} is running`];
  return ['running', activity === 'idle' ? 'idle, ready for more' : 'working'];
}

export function setActivity(agents: AgentTable, id: string, activity: Agent['activity'], asked?: string): void {
  const agent = agents.get(id);
  const question = activity === 'asking' ? (asked ?? null) : null;
  if (agent.activity === activity && agent.question === question) return;

  agents.together(() => {
    agents.update(id, {activity, question});
    if (!isActive(agent.state)) return;
    agents.changeState(id, ...liveState({...agent, activity, question}));
    if (activity === 'idle' && agent.activity === 'working') agents.tell(agent, 'agent.idle', 'finished its turn');
  });
}

/** Hooks run side by side, so a report that a later one has overtaken is dropped, as is one from an earlier run. */
export function takeReport(
  agents: AgentTable,
  id: string,
  {run: runId, at, payload}: z.infer<typeof hookReport>,
): void {
  const run = agents.runOf(id);
  if (run.id !== runId || run.phase === 'ended' || (run.reported_at && at < run.reported_at)) return;

  const agent = agents.get(id);
  const {activity, question, conversation} = runtimes[agent.type].readReport(payload);
  if (!activity && !conversation) return;
  agents.together(() => {
    agents.updateRun(run, {reported_at: at});
    if (conversation) agents.update(id, {session_id: conversation.id, transcript: conversation.transcript});
    if (activity) setActivity(agents, id, activity, question);
    // The first hook fires only once the opening dialogs have been answered.
    else if (!run.reported_at) setActivity(agents, id, 'unknown');
  });
}

/** Takes the report that a hook left behind because no daemon answered. */
export function takeUnsentReport(agents: AgentTable, id: string, files: RunFiles): void {
  const text = readTail(files.unsentReport, MAX_REPORT_BYTES);
  if (text === undefined) return;
  rmSync(files.unsentReport, {force: true});
  takeReport(agents, id, hookReport.parse(JSON.parse(text)));
}
