import {setTimeout as delay} from 'node:timers/promises';
import {Refusal} from '../../../daemon-client/errors.ts';
import {printable} from '../../../daemon-client/text.ts';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import {HostError, type PaneHandle} from '../../platform/hosts/terminal-host.ts';
import {answerDialog} from '../../platform/screens/answer-dialog.ts';
import type {Answer, Keyboard} from '../../platform/screens/reading.ts';
import type {Judgement} from '../activity/judge.ts';
import {summaryOf, type Prompt} from '../activity/prompt.ts';
import type {Sight, Watcher} from '../activity/watcher.ts';
import {newId, type AgentTable} from '../agents/agent-table.ts';
import {hasPane, type AgentRow} from '../agents/rows.ts';
import type {AllowRules} from './allow-rules.ts';
import type {ChoiceRow, Choices, ChoiceSource} from './choices.ts';
import {commandOf, inDialog, PERMISSION_OPTIONS, promptKey, questionOf} from './prompt-question.ts';

export const PROMPT_SOURCE = 'prompt';
const ANSWERED_ELSEWHERE = 'it was answered in its terminal, or the agent moved on';
/** A hook tells of a dialog before it is drawn, and a pane that was too small for it has to grow. */
const DIALOG_WAIT = {forMs: 3000, everyMs: 50};
const HOOK_WAIT_MS = 400;

interface Needs {
  agents: AgentTable;
  hosts: Hosts;
  watcher: Watcher;
  choices: Choices;
  rules: AllowRules;
}

/** Keeps a choice for each prompt that an agent shows, and answers it with the keys that the operator would press. */
export class Prompts implements ChoiceSource {
  readonly #needs: Needs;
  readonly #firstSeen = new Map<string, {key: string; at: number}>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  follow = (id: string, {prompt}: Judgement): void => {
    const {agents, choices} = this.#needs;
    const [standing] = choices.of(id, PROMPT_SOURCE);
    if (!prompt) this.#firstSeen.delete(id);
    if ((!standing && !prompt) || (standing && choices.isBeingAnswered(standing))) return;

    const agent = agents.get(id);
    const question = prompt && {...questionOf(prompt, agent.type === 'command'), source: PROMPT_SOURCE};
    if (question && standing && [question.key, prompt.asked?.id].includes(standing.key)) {
      const isFuller = question.key !== standing.key || (question.detail ?? standing.detail) !== standing.detail;
      return isFuller ? choices.restate(standing, question) : undefined;
    }
    agents.together(() => {
      if (standing) choices.withdraw(standing, ANSWERED_ELSEWHERE);
      if (question && !this.#awaitsHook(agent, prompt)) choices.ask(agent, question, `asks: ${summaryOf(prompt)}`);
    });
  };

  whyObsolete({id, state}: AgentRow): string | undefined {
    return hasPane(this.#needs.agents.runOf(id)) ? undefined : `the agent is ${state}`;
  }

  async answer(choice: ChoiceRow, answer: Answer): Promise<void> {
    const {agents, watcher, rules} = this.#needs;
    const agent = agents.get(choice.agent_id);
    if (agent.state === 'paused') throw notTaken(agent, 'it is paused', 'Unpause it, then answer again.');

    const {prompt, pane} = await this.#stillAsked(agent, choice);
    const {asked, dialog} = prompt;
    const keyboard = this.#keyboard(agent, pane);
    if (!dialog && agent.type === 'command' && 'text' in answer) {
      await keyboard.paste(answer.text);
      await keyboard.press('Enter');
      return watcher.hear(agent.id, {event: 'answered', activity: 'working'});
    }
    const keyed = dialog && inDialog(asked?.request, dialog, answer);
    if (!keyed) throw notTaken(agent, dialog ? 'its dialog has no such option' : 'its dialog cannot be read');

    const result = await (this.#needs.hosts.of(pane).answer?.(pane, dialog, keyed) ??
      answerDialog(keyboard, dialog, keyed));
    if (result.outcome === 'gone') throw tooLate();
    if (result.outcome === 'failed') throw notTaken(agent, result.reason);

    const command = commandOf(asked?.request);
    if (command && 'option' in answer && answer.option === PERMISSION_OPTIONS.always) rules.add(agent.project, command);
  }

  /** Claude Code draws a dialog while its hook is still on the way. Waiting a moment spares a second notification. */
  #awaitsHook({id, type}: AgentRow, prompt: Prompt): boolean {
    if (type !== 'claude' || prompt.asked || !this.#needs.agents.runOf(id).reported_at) return false;
    const key = promptKey(prompt);
    if (this.#firstSeen.get(id)?.key !== key) this.#firstSeen.set(id, {key, at: performance.now()});
    return performance.now() - (this.#firstSeen.get(id)?.at ?? 0) < HOOK_WAIT_MS;
  }

  async #stillAsked(agent: AgentRow, {key}: ChoiceRow): Promise<{prompt: Prompt; pane: PaneHandle}> {
    const deadline = performance.now() + DIALOG_WAIT.forMs;
    for (;;) {
      const {judgement, pane} = await this.#look(agent);
      const {prompt} = judgement;
      if (!prompt || ![promptKey(prompt), prompt.asked?.id].includes(key)) throw tooLate();
      if (prompt.dialog || agent.type === 'command' || performance.now() > deadline) return {prompt, pane};
      await delay(DIALOG_WAIT.everyMs);
    }
  }

  async #look({id}: AgentRow): Promise<Sight> {
    const {agents, watcher} = this.#needs;
    const sight = await watcher.look(id);
    if (sight) return sight;
    throw hasPane(agents.runOf(id)) ? new HostError('Its terminal does not answer') : tooLate();
  }

  #keyboard(agent: AgentRow, pane: PaneHandle): Keyboard {
    const {hosts} = this.#needs;
    return {
      read: async () => (await this.#look(agent)).reading,
      press: (key) => hosts.of(pane).press(pane, key),
      async paste(text) {
        const name = `caco-${newId()}`;
        await hosts.of(pane).stage(name, printable(text).replace(/\s*\n\s*/g, ' '));
        await hosts.of(pane).paste(pane, name, {bracketed: true});
      },
    };
  }
}

function tooLate(): Refusal {
  return new Refusal('choice_closed', `That choice is over: ${ANSWERED_ELSEWHERE}`, {
    guidance: '`caco choices list` shows what waits now.',
  });
}

function notTaken({id, name}: AgentRow, why: string, guidance?: string): Refusal {
  return new Refusal('choice_not_taken', `${name} did not take the answer: ${why}`, {
    guidance: guidance ?? `Answer it in its pane, with \`caco agent attach ${id}\`.`,
  });
}
