import {join} from 'node:path';
import type {ChildOutcome} from '../../../../daemon-client/records/child.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {withoutEnvelopes} from '../without-envelopes.ts';
import {ASK, RESULT} from './child-files.ts';
import {SECTION_NAMES, type Lack} from './gates.ts';
import {findingsOf, type ChildRow} from './herd-table.ts';

const QUOTED_IN_WAKE = 12_000;

const REMINDERS: Record<Lack, string> = {
  'file path': 'Reminder: the task names no file. Find the right ones first, and name them in your report.',
  'acceptance bar': 'Reminder: the task does not say when it is done. Set a bar, and state it in your report.',
};

const NEXT: Record<ChildOutcome, string> = {
  done: 'herd_take brings its changes into your checkout.',
  blocked: 'Answer with herd_reply. If you end your turn without, the operator is asked.',
  no_result: 'Its checkout is kept. herd_report has its log, and herd_take its changes.',
  failed: 'Its checkout is kept. herd_report has its log, and herd_take its changes.',
  timeout: 'Its checkout is kept. herd_report has its log, and herd_take its changes.',
};

export const CARRY_ON = 'Carry on with the task that you were delegated, and report as your contract says.';

interface Terms {
  resultFolder: string;
  files: readonly string[];
  missing: readonly Lack[];
}

/** What a child is told after its task. */
export function contract({resultFolder, files, missing}: Terms): string {
  return [
    '[caco-contract] You are a child agent, and the task above was delegated to you.',
    ...missing.map((lack) => REMINDERS[lack]),
    ...(files.length > 0 ? [`Read these first: ${files.join(', ')}`] : []),
    '- Work in your own checkout, and leave your changes there, committed or not. Whatever else you are told, do not',
    '  land or push them, do not delegate, and do not touch an agent definition.',
    `- When you have finished, report with Caco's agent_result tool, or else write ${join(resultFolder, RESULT)}.`,
    '  Then end your turn. Nobody reads your replies: only that report counts. Give it these five headings:',
    ...SECTION_NAMES.map((name) => `  ## ${name}`),
    '- If you cannot go on without a decision, ask with the agent_ask tool, or else write {"question": "..."} to',
    `  ${join(resultFolder, ASK)}. Then end your turn. The answer comes as a message.`,
  ].join('\n');
}

/** One line, since a command reads its terminal by lines. */
export function rescueRequest(cause: NonNullable<ChildRow['rescue']>): string {
  const why = cause === 'timeout' ? 'Your time is up, so stop working' : 'You ended your turn with no report';
  return `${why}. Report now on what you have, with the agent_result tool or in $CACO_RESULT_DIR/${RESULT}, under these headings: ${SECTION_NAMES.join(', ')}. You are not asked again.`;
}

/** A first line for programs, then what a model needs in order to go on. */
export function wakeText(parent: AgentRow, agent: AgentRow, child: ChildRow, result: string | null): string {
  const {outcome, verdict, question} = child;
  const headline = `herd ${JSON.stringify({id: agent.id, name: agent.name, outcome, verdict})}`;
  // A command may be a shell, which would run whatever the child has written.
  if (parent.type === 'command') return `# ${headline}`;

  const [heading, text] = outcome === 'blocked' ? ['It asks', question] : ['Its report', result ?? agent.last_output];
  return [
    headline,
    ...findingsOf(child).map((finding) => `Finding: ${finding}`),
    ...(text ? [`${result || outcome === 'blocked' ? heading : 'Its last output'}:`, quoted(text)] : []),
    ...(outcome ? [NEXT[outcome]] : []),
  ].join('\n');
}

/** The child's words are marked as such. */
function quoted(text: string): string {
  const shown = withoutEnvelopes(text)
    .trim()
    .slice(0, QUOTED_IN_WAKE)
    .replace(/[\ud800-\udbff]$/, '')
    .replace(/^/gm, '> ');
  return text.trim().length > QUOTED_IN_WAKE ? `${shown}\nIt is cut here. herd_report has the rest.` : shown;
}
