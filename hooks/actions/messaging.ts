import type {Output} from '../../daemon-client/catalog/index.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {duration, oneLine} from '../../daemon-client/text.ts';
import {clearMarks} from '../agents/selection.ts';
import {hasQuestion, writeReply} from '../delegation/telling.ts';
import {openMenu, whileWaiting} from '../dialogs/menu.ts';
import {openPrompt} from '../dialogs/prompt.ts';
import {openInboxFor} from '../inbox/inbox.ts';
import {agentById} from '../stores/fleet.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import type {Action} from './action.ts';
import {giveToEach, giving, subjectOf, suiting, targets, type Order} from './bulk.ts';

const unlessEnded = ({state}: Agent) => (hasEnded(state) ? `is ${state}` : undefined);

/** What was typed and has not been sent, so that neither Esc nor a refusal loses it. */
let unsent = '';

function sending(body: string): Order {
  let toGo = 0;
  return {
    verb: 'Message',
    whyNot: unlessEnded,
    onGiven: (agents) => (toGo = agents.length),
    async give({id}) {
      await surroundings.daemon.call('msg.send', {agent: id, body});
      toGo -= 1;
      if (toGo === 0) unsent = '';
      return 'has the message in its queue. The Health tab shows the receipt.';
    },
  };
}

function writeMessage(): void {
  const agents = targets();
  const submit = (body: string) => giveToEach(sending(body), agents);
  openPrompt(
    `Message to ${subjectOf(agents)}`,
    'It goes in when the turn ends, never onto a dialog or a draft.',
    submit,
    {
      draft: unsent,
      onClose: (text) => (unsent = text),
    },
  );
}

const looping = (interval: string, body: string): Order => ({
  verb: 'Loop',
  whyNot: unlessEnded,
  async give({id}) {
    const loop = await surroundings.daemon.call('loop', {agent: id, interval, body});
    return `gets it every ${duration(loop.interval_secs)}`;
  },
});

function writeLoop(): void {
  const agents = targets();
  openPrompt(`Loop for ${subjectOf(agents)}`, 'an interval and a message: 10m Say how far you are', (text) => {
    const [, interval = '', body = ''] = /^(\S+)\s*(.*)$/.exec(text) ?? [];
    return giveToEach(looping(interval, body), agents);
  });
}

function chooseLoopToStop(loops: Output<'loop.list'>): void {
  if (loops.length === 0) return notify('There is no loop', 'warning');
  const items = loops.map(({id, agent_id: agentId, project, interval_secs: seconds, body}) => ({
    label: `${id.slice(0, 4)} ${agentById(agentId ?? undefined)?.name ?? project}, every ${duration(seconds)}: ${oneLine(body).slice(0, 24)}`,
    run: () => surroundings.daemon.call('loop.stop', {loop: id}).then(() => notify('The loop has ended')),
  }));
  openMenu({title: 'Stop a loop', items: [{label: 'Cancel'}, ...items]});
}

const nudge: Order = {
  verb: 'Nudge',
  whyNot: unlessEnded,
  give: ({id}) => surroundings.daemon.call('agent.nudge', {agent: id}).then(() => 'has a nudge in its queue'),
};

const heartbeat = (word: 'on' | 'off'): Order => ({
  verb: `Heartbeat ${word}`,
  whyNot: unlessEnded,
  async give({id}) {
    const {interval_secs: seconds} = await surroundings.daemon.call(`heartbeat.${word}`, {agent: id});
    return word === 'on' ? `has a heartbeat every ${duration(seconds)}` : 'has no heartbeat now';
  },
});

const muting = (verb: 'mute' | 'unmute'): Order => ({
  verb,
  whyNot: () => undefined,
  give: ({id}) => surroundings.daemon.call(`agent.${verb}`, {agent: id}).then(() => `is ${verb}d`),
});

const unlessAsking = (agent: Agent) => (agent.choices > 0 || hasQuestion(agent) ? undefined : 'asks nothing');

/** A child's question is not in the Inbox while its parent may still answer it. */
function openPrompts(): void {
  const agents = targets();
  const child = agents.every(({choices}) => choices === 0) && agents.find(hasQuestion);
  clearMarks();
  if (child) writeReply(child);
  else openInboxFor(agents.map(({id}) => id));
}

export const messagingActions: Action[] = [
  {
    id: 'answer',
    keys: ['y'],
    summary: "Answer the agent's prompt",
    ...suiting(() => ({verb: 'Answer', whyNot: unlessAsking})),
    run: openPrompts,
  },
  {
    id: 'message',
    keys: ['m'],
    summary: 'Send the agent a message',
    ...suiting(() => ({verb: 'Message', whyNot: unlessEnded})),
    run: writeMessage,
  },
  {id: 'nudge', keys: [], summary: 'Nudge the agent to carry on', ...giving(() => nudge)},
  {
    id: 'loop',
    keys: [],
    summary: 'Loop a message to the agent',
    ...suiting(() => ({verb: 'Loop', whyNot: unlessEnded})),
    run: writeLoop,
  },
  {
    id: 'stop_loop',
    keys: [],
    summary: 'Stop a loop',
    run: () => whileWaiting('Stop a loop', surroundings.daemon.call('loop.list', {}), chooseLoopToStop),
  },
  {
    id: 'heartbeat',
    keys: ['H'],
    summary: 'Switch the heartbeat on or off',
    ...giving(() => heartbeat(targets().every((agent) => agent.heartbeat) ? 'off' : 'on')),
  },
  {
    id: 'mute',
    keys: ['M'],
    summary: 'Mute or unmute the agent',
    ...giving(() => muting(targets().every(({muted}) => muted) ? 'unmute' : 'mute')),
  },
];
