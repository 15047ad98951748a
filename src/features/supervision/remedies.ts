import type {Remedy} from '../../../daemon-client/records/health.ts';
import type {Watcher} from '../activity/watcher.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {Lifecycle} from '../agents/lifecycle.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {Choices} from '../messages/choices.ts';
import type {Mailbox} from '../messages/mailbox.ts';
import {PROMPT_SOURCE} from '../messages/prompts.ts';

const SOURCE = 'remediation';

const NUDGES = {
  frozen: 'You have shown no progress for a while. Carry on with your goal. If something blocks you, say what it is.',
  merge_conflict: 'Your checkout has unresolved conflicts. Resolve them, and finish the merge or rebase.',
};

interface Needs {
  agents: AgentTable;
  lifecycle: Lifecycle;
  watcher: Watcher;
  choices: Choices;
  mailbox: Mailbox;
}

export interface Remedies {
  /** Each gives its outcome. */
  steps: Record<Remedy, (agent: AgentRow) => string | Promise<string>>;
  canDismiss(agent: AgentRow): boolean;
}

/** What each step of remediation does. The one that is destructive only asks. */
export function remedies({agents, lifecycle, watcher, choices, mailbox}: Needs): Remedies {
  choices.sources.set(SOURCE, {
    whyObsolete: ({state, diagnosis}) =>
      state === 'stale' && diagnosis !== 'healthy' ? undefined : `the agent is ${state} now`,
    async answer({agent_id: id}, answer) {
      if ('option' in answer && answer.option === 1) await lifecycle.restart(id);
    },
  });

  function dismissal({id}: AgentRow) {
    const [choice] = choices.of(id, PROMPT_SOURCE);
    const label = watcher.judgementOf(id)?.prompt?.dialog?.options.find(({meaning}) => meaning === 'dismiss')?.label;
    const option = choice && label ? choices.record(choice).options.indexOf(label) : -1;
    return choice && option >= 0 ? {choice, option, label} : undefined;
  }

  return {
    canDismiss: (agent) => dismissal(agent) !== undefined,
    steps: {
      observe: ({reason}) => `noted: ${reason}`,

      notify(agent) {
        agents.tell(agent, 'remediation.notify', `needs a look (${agent.diagnosis}): ${agent.reason}`);
        return 'told the operator';
      },

      nudge({id, diagnosis}) {
        const body = diagnosis === 'merge_conflict' ? NUDGES.merge_conflict : NUDGES.frozen;
        mailbox.post(id, {kind: 'nudge', sender: 'caco', body, topic: SOURCE});
        return 'queued a nudge';
      },

      async dismiss(agent) {
        const found = dismissal(agent);
        if (!found) return 'its dialog had gone';
        await choices.resolve(found.choice.id, () => ({option: found.option}));
        return `chose "${found.label}"`;
      },

      async pause_resume({id}) {
        await lifecycle.pause(id, 'paused for a moment by remediation');
        await lifecycle.unpause(id);
        return 'paused it and let it go on';
      },

      ask_restart(agent) {
        const question = `It is stuck: ${agent.reason}. A restart ends its processes, and keeps its checkout and conversation.`;
        const asked = {source: SOURCE, key: agent.run_id, question, options: ['Leave it', 'Restart it']};
        choices.ask(agent, {...asked, kind: 'escalation'}, 'is stuck, and may need a restart');
        return 'asked the operator';
      },
    },
  };
}
