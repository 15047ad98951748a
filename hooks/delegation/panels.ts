import type {Agent} from '../../daemon-client/records/agent.ts';
import type {MissionText} from '../../daemon-client/records/mission.ts';
import {clockTime, oneLine} from '../../daemon-client/text.ts';
import {costText} from '../../daemon-client/usage-text.ts';
import {childrenOf, rolledUpCost} from '../agents/children.ts';
import {agentById} from '../stores/fleet.ts';
import {explain} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import type {Panel} from '../viewer/facts-document.ts';
import {outcomeLook, timeTo} from './look.ts';

const TRACE_LINES = {mission: 10, report: 1000};

const RUNS = {
  on: 'on',
  off: 'off: the files are kept, and it is told nothing of them',
  stopped: 'stopped: nothing wakes it until you send it a message, or switch it on',
};

/** What the Mission tab shows of an orchestrator. */
export async function missionPanels(agent: Agent): Promise<Panel[]> {
  const {mission, goal, plan, memory, notes, memories, progress, folder} = await surroundings.reader.call(
    'agi.status',
    {
      agent: agent.id,
    },
  );
  const active = agentById(mission?.worker ?? undefined);
  const worker = active ?? childrenOf(agent).findLast(({delegation}) => delegation?.policy === 'agi');
  const cost = rolledUpCost(agentById(agent.id) ?? agent);
  const wakeAt = mission?.wait?.next_wake_at;
  const run = {
    status: RUNS[mission?.status ?? 'off'],
    worker: active ? `${active.name}, ${active.state}: ${oneLine(active.reason)}` : 'none',
    'waits for': mission?.wait?.reason ?? null,
    'next wake': wakeAt ? `${timeTo(wakeAt, Date.now())}, at ${clockTime(wakeAt)}` : null,
    says: mission?.note ?? null,
    cost: cost ? `${costText(cost)} in all` : null,
  };
  return [
    {heading: 'Run', facts: run},
    filePanel('Goal', goal),
    filePanel('Plan', plan),
    ...(worker ? [await tracePanel(`Trace of ${worker.name}`, worker, TRACE_LINES.mission)] : []),
    {...filePanel('Memory', memory), ...(memories.length > 0 && {text: `${memory.text}\n${listOf(memories)}`})},
    {heading: 'Notes', text: listOf(notes)},
    ...(progress.length > 0 ? [{heading: 'Progress', facts: progress.toReversed().map(timed)}] : []),
    {heading: 'Folder', text: folder},
  ];
}

/** What the Report tab shows of a child or a worker. */
export async function reportPanels(agent: Agent): Promise<Panel[]> {
  const {task, result, verdict, findings, question, log} = await surroundings.reader.call('herd.report', {
    agent: agent.id,
  });
  const child = agentById(agent.id) ?? agent;
  const {delegation, parent, usage} = child;
  const deadline = !delegation?.outcome && delegation?.deadline;
  const facts = {
    outcome: outcomeLook(child).word,
    asks: question,
    verdict,
    findings: findings.join('\n'),
    deadline: deadline ? `${timeTo(deadline, Date.now())}, at ${clockTime(deadline)}` : null,
    for: parent === null ? 'you' : (agentById(parent)?.name ?? parent),
    changes: changesText(child),
    cost: usage && costText(usage),
  };
  return [
    {heading: 'Outcome', facts},
    {heading: 'Report', text: result ?? ''},
    {heading: 'Task', text: task},
    ...(delegation?.policy === 'agi' ? [await tracePanel('Trace', child, TRACE_LINES.report)] : []),
    ...(log.length > 0
      ? [{heading: 'Log', facts: log.map(({at, event, text}) => timed({at, text: text ? `${event}: ${text}` : event}))}]
      : []),
  ];
}

function changesText({delegation, changes, parent}: Agent): string | null {
  if (delegation?.policy === 'agi') return "made in its orchestrator's checkout";
  if (delegation?.taken) return "taken into its parent's checkout";
  if (!changes?.files) return 'none';
  return parent === null ? 'in its own checkout' : 'in its own checkout, not taken yet';
}

function filePanel(heading: string, {text, truncated}: MissionText): Panel {
  return {heading: truncated ? `${heading} (only its start)` : heading, text};
}

/** A trace that cannot be read leaves the rest of the tab standing. */
async function tracePanel(heading: string, {parent, delegation}: Agent, limit: number): Promise<Panel> {
  try {
    const {lines} = await surroundings.reader.call('agi.trace', {agent: parent ?? '', name: delegation?.label, limit});
    const width = String(lines.at(-1)?.seq ?? '').length;
    return {heading, text: lines.map(({seq, text}) => `${String(seq).padStart(width)} ${oneLine(text)}`).join('\n')};
  } catch (error) {
    return {heading, text: explain(error)};
  }
}

function listOf(files: readonly {file: string; heading: string}[]): string {
  return files.map(({file, heading}) => `- ${oneLine(file)}${heading && `: ${oneLine(heading)}`}`).join('\n');
}

function timed({at, text}: {at: string; text: string}): readonly [string, string] {
  return [clockTime(at), oneLine(text)];
}
