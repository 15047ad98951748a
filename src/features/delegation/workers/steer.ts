import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Choice} from '../../../../daemon-client/records/choice.ts';
import type {Steering} from '../../../../daemon-client/records/worker.ts';
import type {Answer} from '../../../platform/screens/reading.ts';
import type {Call} from '../../feature.ts';
import {AGENT_SOURCE} from '../../messages/choice-handlers.ts';
import {untilSettled} from '../../messages/message-handlers.ts';
import type {Shared} from '../below.ts';
import {questionOf} from './inspector.ts';
import {steeringRecord} from './records.ts';
import type {WorkerRow} from './workers.ts';

type Needs = Pick<Shared, 'agents' | 'mailbox' | 'choices'>;
type Order = Pick<ParsedInput<'agi.steer'>, 'text' | 'wait_secs'>;

/** The acknowledgment is the receipt of this one message. A worker that is asking takes the text as its answer. */
export async function steer(
  needs: Needs,
  worker: WorkerRow,
  order: Order,
  {caller, requestId}: Call,
): Promise<Steering> {
  const {agents, mailbox, choices} = needs;
  const {id, name, phase} = worker;
  // The daemon that took this order may have died before it could answer, and the worker may have finished since.
  const [earlier] = requestId ? mailbox.where('agent_id = ? AND request_id = ?', id, requestId) : [];
  if (!earlier && phase !== 'active') {
    throw new Refusal('worker_invalid_state', `${name} is ${phase}, so it cannot be steered`, {
      guidance: worker.is_closed
        ? 'It was stopped for good. Delegate the rest under a new name.'
        : 'Resume it with agi_control, and give the instruction as its text.',
    });
  }

  const question = earlier ? undefined : questionOf(choices, id);
  if (question && question.source !== AGENT_SOURCE) {
    await choices.resolve(question.id, (choice) => answerIn(order.text, choice));
    return {
      id: question.id,
      text: order.text,
      acknowledged: true,
      reason: 'it was taken as the answer to its question',
    };
  }
  const sender = caller.kind === 'agent' ? `agent ${agents.get(caller.id).name}` : 'the operator';
  const posted = agents.together(() => {
    if (question) choices.withdraw(question, `${sender} has answered it`);
    return mailbox.post(id, {kind: 'steer', sender, body: order.text, requestId});
  });

  await untilSettled(mailbox, posted.id, order.wait_secs);
  const message = mailbox.get(posted.id);
  if (message.status !== 'undelivered') return steeringRecord(message);
  throw new Refusal('message_undelivered', `${name} did not get the instruction: ${message.reason}`, {
    guidance: 'agi_worker shows what has become of it.',
  });
}

function answerIn(text: string, {options, takes_text: takesText}: Choice): Answer {
  const option = options.findIndex((label) => label.toLowerCase() === text.trim().toLowerCase());
  if (option >= 0) return {option};
  if (takesText) return {text};
  throw new Refusal('invalid_request', 'The worker is asking a question that takes only one of its options', {
    guidance: `Give one of: ${options.join(', ')}.`,
  });
}
