import {oneLine} from '../../../../daemon-client/text.ts';
import {readFrom} from '../../../platform/files/read-file.ts';
import {inBrief} from '../../../platform/runtimes/reports.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {lastLines, savedOutput} from '../../agents/run-output.ts';
import {AGENT_SOURCE} from '../../messages/choice-handlers.ts';
import type {ChoiceRow, Choices} from '../../messages/choices.ts';
import type {Shared} from '../below.ts';
import {resultFile, type Controls} from './controls.ts';
import {cursorOf, type Follower} from './follower.ts';
import {Rests} from './rests.ts';
import type {Traces} from './trace.ts';
import {verdictOn, type WorkerFacts} from './verdict.ts';
import type {Wakes} from './wakes.ts';
import {attentionWake} from './wording.ts';
import type {WorkerRow, Workers} from './workers.ts';

const LONGEST_REPORT = 64 * 1024;
const OUTPUT_LINES = 40;
const LONGEST_QUESTION = 600;

type Needs = Pick<Shared, 'stateFolder' | 'agents' | 'mailbox' | 'choices'> & {
  workers: Workers;
  traces: Traces;
  follower: Follower;
  controls: Controls;
  wakes: Wakes;
};

/** A worker's open question, as against a request for permission, which only the operator may grant. */
export function questionOf(choices: Choices, id: string): ChoiceRow | undefined {
  const isQuestion = ({kind, source}: ChoiceRow) => kind === 'question' || source === AGENT_SOURCE;
  return choices.open().find((choice) => choice.agent_id === id && isQuestion(choice));
}

/** Looks at an active worker, and records what has become of it. */
export class Inspector {
  readonly #needs: Needs;
  readonly #rests = new Rests();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  inspect(id: string): void {
    const {agents, workers, follower, controls} = this.#needs;
    if (follower.follow(id).hasMore) return;
    const [agent, worker] = [agents.get(id), workers.get(id)];
    const verdict = verdictOn(this.#factsOf(agent, worker));
    if (verdict.phase === 'active') return this.#noteAttention(agent, worker, verdict.attention);

    this.#rests.measure(id, false);
    const scrub = follower.scrubberOf(agent);
    const report = verdict.phase === 'done' && {report: scrub(verdict.report).slice(0, LONGEST_REPORT)};
    controls.settle(worker, {phase: verdict.phase, reason: scrub(verdict.reason), ...report, isNews: true});
  }

  #factsOf(agent: AgentRow, worker: WorkerRow): WorkerFacts {
    const {mailbox, choices} = this.#needs;
    const {id, state, activity, intent} = agent;
    const {hasBegun, final} = cursorOf(worker);
    const isTold = (at: string) => mailbox.where("agent_id = ? AND status = 'accepted' AND sent_at > ?", id, at).length;
    const spoken = final && !isTold(final.at) ? final.text : undefined;
    const isResting = state === 'running' && activity === 'idle' && !intent && !mailbox.addressees.has(id);

    const asked = questionOf(choices, id);
    const options = asked ? (JSON.parse(asked.options) as string[]) : [];
    return {
      ...{agent, hasBegun},
      report: agent.type === 'command' ? this.#reportOfCommand(agent) : spoken,
      restedMs: this.#rests.measure(id, isResting),
      question: asked && oneLine(options.length > 0 ? `${asked.question} (${options.join(' | ')})` : asked.question),
    };
  }

  /** What it has written in `result.md`, or else the end of what its last run printed. */
  #reportOfCommand(agent: AgentRow): string | undefined {
    const {stateFolder} = this.#needs;
    if (agent.state !== 'completed') return undefined;
    const written = readFrom(resultFile(stateFolder, agent), 0, LONGEST_REPORT)?.bytes.toString().trim();
    const printed = savedOutput(agentFiles(stateFolder, agent)).split(/^── run \d+, .* ──$/m);
    return written || lastLines(printed.at(-1) ?? '', OUTPUT_LINES).trim();
  }

  #noteAttention(agent: AgentRow, worker: WorkerRow, found: string | null): void {
    const {agents, workers, traces, follower, wakes} = this.#needs;
    const attention = found && inBrief(follower.scrubberOf(agent)(found), LONGEST_QUESTION);
    if (attention === worker.attention) return;

    const {id, parent_id: parentId, name} = worker;
    agents.together(() => {
      workers.update(worker, {attention});
      if (!attention) return wakes.drop(parentId, {workerId: id});
      traces.add(id, `attention: ${attention}`);
      wakes.add(parentId, {cause: 'news', workerId: id, text: attentionWake(name, attention)});
    });
  }
}
