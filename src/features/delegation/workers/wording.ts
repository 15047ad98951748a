import type {AgentRow} from '../../agents/rows.ts';
import {withoutEnvelopes} from '../without-envelopes.ts';
import type {TraceLine} from './trace.ts';
import {QUESTION} from './verdict.ts';
import type {WorkerRow} from './workers.ts';

export const REPORT_IN_WAKE = 3000;

export const END_YOUR_TURN = 'End your turn now, and do not poll. A message will wake you.';

export const TO_WORKER = `An orchestrator has delegated your task, and you work in its checkout while it waits.
You cannot delegate. Do not land, push or switch branches, and commit only if your task says so.
Leave \`.pi/agi/\` to the orchestrator. A message marked caco-steer is an instruction of its own: follow it.
Your last reply is your report, and your session ends with it. Keep it short, and say what you did, what you checked
and what is left. If you cannot go on, say why in that reply.`;

export const CARRY_ON = 'Carry on with your task from where you left it, and end with your report.';

const traceOf = (name: string) => `.pi/agi/.runtime/agents/${name}/trace.log`;
const withNote = (text: string, note: string | null) => (note ? `${text}\nYour note: ${note}` : text);

export function endingWake({name, phase, reason, report}: WorkerRow): string {
  if (phase !== 'done') {
    const what = phase === 'failed' ? 'has failed' : `was ${phase}`;
    return `Worker ${name} ${what}: ${reason}. Its trace is ${traceOf(name)}.`;
  }
  const characters = [...(report ?? '')];
  const rest = characters.length > REPORT_IN_WAKE ? '\n(The report goes on: agi_worker has all of it.)' : '';
  const shown = withoutEnvelopes(characters.slice(0, REPORT_IN_WAKE).join(''));
  return `Worker ${name} is done. Check what matters in its report against the checkout.\n${shown}${rest}`;
}

export function attentionWake(name: string, attention: string): string {
  const advice = attention.startsWith(QUESTION)
    ? 'Answer with agi_steer.'
    : `Read ${traceOf(name)}, then use agi_steer or agi_control.`;
  return `Worker ${name} needs attention: ${withoutEnvelopes(attention)}\n${advice}`;
}

export function reviewWake({name}: WorkerRow, agent: AgentRow, lines: readonly TraceLine[], note: string | null) {
  const state = agent.activity === 'asking' ? `waits for the operator: ${agent.reason}` : `is ${agent.state}`;
  const latest = lines.map(({seq, text}) => `${seq} ${withoutEnvelopes(text)}`);
  return withNote(
    [
      `Review: worker ${name} ${agent.state === 'pending' ? `is ${agent.reason}` : state}.`,
      ...(latest.length > 0 ? [`The end of ${traceOf(name)}:`, ...latest] : ['Its trace has no new line.']),
      'If it is on track, call wait_for_agent.',
    ].join('\n'),
    note,
  );
}

export function sleepWake(until: string, note: string | null): string {
  const why = until === 'user' ? 'The user has not written, and your sleep is over.' : `Your ${until} is due.`;
  return withNote(why, note);
}
