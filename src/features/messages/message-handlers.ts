import {once} from 'node:events';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Message} from '../../../daemon-client/records/message.ts';
import {failpoint} from '../../platform/process/failpoint.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {Directory, Selector} from '../agents/directory.ts';
import type {Call, Caller, Handlers} from '../feature.ts';
import type {Loops} from './loops.ts';
import type {Letter, Mailbox, MessageRow} from './mailbox.ts';
import {isBeyondReach, mayBeShell} from './readiness.ts';

const CARRY_ON = 'Carry on with your goal. If something blocks you, say what it is.';

type Order = Selector & {wait?: boolean | undefined; wait_secs: number};

interface Needs {
  agents: AgentTable;
  directory: Directory;
  mailbox: Mailbox;
  loops: Loops;
}

export function messageHandlers({agents, directory, mailbox, loops}: Needs): Handlers {
  const nameOf = (caller: Caller) =>
    caller.kind === 'agent' ? `agent ${(caller.visitor ?? agents.get(caller.id)).name}` : 'the operator';

  async function send(order: Order, letter: Pick<Letter, 'kind' | 'body'>, {caller, requestId}: Call) {
    const agent = agents.get(await directory.find(order, caller));
    const message = agents.together(() => {
      const posted = mailbox.post(agent.id, {...letter, sender: nameOf(caller), requestId});
      if (isBeyondReach(agent) && posted.status === 'queued') {
        mailbox.settle(posted, {status: 'undelivered', reason: `it is ${agent.state}`});
      }
      return posted;
    });
    failpoint('message.stored');
    if (order.wait) await untilSettled(mailbox, message.id, order.wait_secs);
    const latest = mailbox.get(message.id);
    return checkReceipt(
      mailbox.record(latest),
      order.wait === true && (!latest.settled || Boolean(latest.fate_unknown)),
    );
  }

  async function mute(selector: Selector, caller: Caller, muted: boolean) {
    const id = await directory.find(selector, caller);
    agents.update(id, {muted: Number(muted)});
    return directory.describe(id);
  }

  function markAsRead(message: MessageRow): MessageRow {
    if (message.status !== 'queued' && message.status !== 'undelivered' && !message.fate_unknown) return message;
    mailbox.settle(message, {status: 'accepted', reason: 'it read it with `caco msg inbox`'});
    return mailbox.get(message.id);
  }

  return {
    'msg.send': (order, call) => send(order, {kind: 'message', body: order.body}, call),
    'agent.nudge': (order, call) => send(order, {kind: 'nudge', body: order.body ?? CARRY_ON}, call),
    'agent.mute': (selector, {caller}) => mute(selector, caller, true),
    'agent.unmute': (selector, {caller}) => mute(selector, caller, false),

    async 'msg.broadcast'({body, all, ...scope}, {caller, requestId}) {
      const project = all ? scope.project : await directory.chooseProject(scope, caller);
      const live = agents
        .all()
        .filter((agent) => !isBeyondReach(agent) && !mayBeShell(agent) && (project ?? agent.project) === agent.project);
      const letter: Letter = {kind: 'message', sender: nameOf(caller), body, requestId};
      return agents.together(() => live.map(({id}) => mailbox.record(mailbox.postOrBounce(id, letter))));
    },

    async 'msg.inbox'({limit, brief, ...selector}, {caller}) {
      const agentId = await directory.findOrCaller(selector, caller);
      const messages = mailbox.latest({agentId, project: selector.project, limit});
      const isReading = caller.kind === 'agent' && caller.id === agentId && !brief;
      return (isReading ? messages.map(markAsRead) : messages).map((message) => mailbox.record(message, {brief}));
    },

    async loop({interval, body, ...selector}, {caller}) {
      const id = await directory.findOrCaller(selector, caller);
      refuseOthers(caller, id ?? null);
      const project = id ? agents.get(id).project : await directory.chooseProject(selector, caller);
      return loops.add({project, agent_id: id ?? null}, interval, body);
    },

    'loop.list': () => loops.all(),

    'loop.stop'({loop: prefix}, {caller}) {
      const loop = loops.find(prefix);
      refuseOthers(caller, loop.agent_id);
      loops.remove(loop);
      return loop;
    },
  };
}

function refuseOthers(caller: Caller, agentId: string | null): void {
  if (caller.kind === 'operator' || caller.id === agentId) return;
  throw new Refusal('forbidden', 'An agent may start and stop only its own loops', {guidance: 'Ask the operator.'});
}

export async function untilSettled(mailbox: Mailbox, id: string, seconds: number): Promise<void> {
  const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    while (!mailbox.get(id).settled) await once(mailbox, 'changed', {signal});
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

function checkReceipt(message: Message, isUnconfirmed: boolean): Message {
  const {agent_id: id, agent_name: name, reason, status} = message;
  const receipt = {...message, body: undefined};
  if (status === 'undelivered') {
    throw new Refusal('message_undelivered', `${name} did not get the message: ${reason}`, {
      guidance: `It is kept in \`caco msg inbox ${id}\`. Send it again once that is put right.`,
      receipt,
    });
  }
  if (!isUnconfirmed) return message;
  throw new Refusal('message_unconfirmed', `The message to ${name} is ${status}, and not confirmed: ${reason}`, {
    guidance: `Do not send it again. \`caco msg inbox ${id}\` follows it.`,
    receipt,
  });
}
