import type {AgentTable} from '../agents/agent-table.ts';
import type {Lifecycle} from '../agents/lifecycle.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {Choices} from '../messages/choices.ts';
import type {Mailbox} from '../messages/mailbox.ts';
import {hopelessFailure} from './recovery.ts';

const FAILURE = 'failure';
const LOGIN = 'login';

interface Needs {
  agents: AgentTable;
  lifecycle: Lifecycle;
  choices: Choices;
  mailbox: Mailbox;
}

/**
 * Puts in the inbox what Caco has given up on: a crash loop, and credentials that are refused. It returns a function
 * to call once for each new state or refusal, so that "Leave it" holds until the next.
 */
export function escalations({agents, lifecycle, choices, mailbox}: Needs): (id: string) => void {
  const needsLogin = ({state, diagnosis}: AgentRow) => state === 'waiting' && diagnosis === 'auth_failed';

  choices.sources.set(FAILURE, {
    whyObsolete: ({state}) => (state === 'failed' ? undefined : `the agent is ${state}`),
    async answer({agent_id: id}, answer) {
      if ('option' in answer && answer.option === 0) await lifecycle.resume(id, 'restart');
    },
  });
  choices.sources.set(LOGIN, {
    whyObsolete: (agent) => (needsLogin(agent) ? undefined : `the agent is ${agent.state}: ${agent.reason}`),
    async answer({id, agent_id: agentId}, answer) {
      const option = 'option' in answer ? answer.option : undefined;
      if (option === 1) await lifecycle.restart(agentId);
      if (option !== 0) return;
      const body = 'Your last request to the model was refused. Try it again, and carry on.';
      mailbox.post(agentId, {kind: 'nudge', sender: 'caco', body, requestId: `choice ${id}`});
    },
  });

  return (id) => {
    const agent = agents.get(id);
    const {state, reason, diagnosis, run_id: key} = agent;
    if (needsLogin(agent) && !hopelessFailure(agent, agents.runOf(id))) {
      const question = `${agent.name} cannot go on: ${reason}. Log in again, in its pane or in another terminal.`;
      const options = ['Have it try again', 'Restart it', 'Leave it'];
      choices.ask(agent, {source: LOGIN, key, kind: 'login', question, options}, 'needs you to log in');
    } else if (
      state === 'failed' &&
      (diagnosis === 'auth_failed' || agent.driver || agents.runOf(id).kind === 'revive')
    ) {
      const question = `It has failed: ${reason}`;
      const options = ['Resume it', 'Leave it'];
      choices.ask(
        agent,
        {source: FAILURE, key, kind: 'escalation', question, options},
        'is not retried unless you say so',
      );
    }
  };
}
