import {hash} from 'node:crypto';
import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Choice} from '../../../daemon-client/records/choice.ts';
import {oneLine} from '../../../daemon-client/text.ts';
import type {Answer} from '../../platform/screens/reading.ts';
import type {Watcher} from '../activity/watcher.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {Directory} from '../agents/directory.ts';
import type {Handlers} from '../feature.ts';
import type {AllowRules} from './allow-rules.ts';
import type {Choices, ChoiceSource} from './choices.ts';
import type {Mailbox} from './mailbox.ts';
import {isBeyondReach} from './readiness.ts';

export const AGENT_SOURCE = 'agent';
const MOST_QUESTIONS = 20;

interface Needs {
  agents: AgentTable;
  directory: Directory;
  watcher: Watcher;
  choices: Choices;
  rules: AllowRules;
}

export function choiceHandlers({agents, directory, watcher, choices, rules}: Needs): Handlers {
  const isIn = (project: string | undefined) => (item: {project: string}) => (project ?? item.project) === item.project;

  return {
    'choices.list': ({project, all}) =>
      (all ? choices.openAndRecent() : choices.open()).map((choice) => choices.record(choice)).filter(isIn(project)),

    async 'choices.resolve'(input) {
      const agentId = choices.open().find(({id}) => id.startsWith(input.choice))?.agent_id;
      try {
        return choices.record(await choices.resolve(input.choice, (choice) => answerOf(input, choice)));
      } finally {
        // So that the reply finds the agent's state, and its next prompt, up to date.
        if (agentId) await watcher.look(agentId);
      }
    },

    async 'choices.ask'({question, option: options, ...selector}, {caller}) {
      const agent = agents.get(await directory.find(selector, caller));
      const isFull = choices.of(agent.id, AGENT_SOURCE).length >= MOST_QUESTIONS;
      if (isBeyondReach(agent) || isFull) {
        const why = isFull ? `already has ${MOST_QUESTIONS} open questions` : `is ${agent.state}`;
        throw new Refusal('agent_invalid_state', `${agent.name} ${why}`, {guidance: 'See `caco choices list`.'});
      }
      const asked = {source: AGENT_SOURCE, key: hash('sha256', question), question, options, takesText: true};
      return choices.record(
        choices.ask(agent, {...asked, kind: 'escalation'}, `asks: ${oneLine(question.slice(0, 120))}`),
      );
    },

    'choices.rules': ({project}) => rules.all().filter(isIn(project)),
    'choices.revoke': ({rule}) => rules.revoke(rule),
  };
}

/** The answer to `caco choices ask` goes back as a message. */
export function agentQuestions(mailbox: Mailbox): ChoiceSource {
  return {
    whyObsolete: (agent) => (isBeyondReach(agent) ? `the agent is ${agent.state}` : undefined),
    answer({id, agent_id: agentId, question, options}, answer) {
      const words = 'text' in answer ? answer.text : (JSON.parse(options) as string[])[answer.option];
      const body = `The answer to "${oneLine(question.slice(0, 200))}" is: ${words}`;
      mailbox.post(agentId, {kind: 'answer', sender: 'the operator', body, requestId: `choice ${id}`});
    },
  };
}

function answerOf(
  {option, text}: ParsedInput<'choices.resolve'>,
  {options, takes_text: takesText, agent_id: id}: Choice,
): Answer {
  if (option === undefined && text !== undefined && takesText) return {text};
  if (option !== undefined && text === undefined && option <= options.length) return {option: option - 1};

  const ways = [
    ...(options.length > 0 ? [`--option, from 1 to ${options.length}`] : []),
    ...(takesText ? ['--text'] : []),
  ];
  const message =
    ways.length > 0
      ? `This choice takes ${ways.join(', or else ')}`
      : "This choice can be answered only in the agent's pane";
  throw new Refusal('invalid_request', message, {
    guidance: ways.length > 0 ? '`caco choices list` shows its options.' : `Run \`caco agent attach ${id}\`.`,
  });
}
