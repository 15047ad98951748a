import type {Agent} from '../../daemon-client/records/agent.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {openPrompt} from '../dialogs/prompt.ts';
import {agentById} from '../stores/fleet.ts';
import {notify, withdrawNews} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';

/** What was typed for each child and has not been sent, so that neither Esc nor a refusal loses it. */
const unsent = new Map<string, string>();

/** `send` resolves to the rest of a sentence that starts with the child's name. */
function write(child: Agent, title: string, hint: string, send: (text: string) => Promise<string>): void {
  async function submit(text: string): Promise<void> {
    notify('Sending…');
    const outcome = await send(text).finally(withdrawNews);
    if (unsent.get(child.id) === text) unsent.delete(child.id);
    notify(`${child.name} ${outcome}`);
  }
  const question = child.delegation?.question;
  openPrompt(title, hint, submit, {
    quote: question ? oneLine(question) : undefined,
    draft: unsent.get(child.id) ?? '',
    onClose: (text) => unsent.set(child.id, text),
  });
}

export function hasQuestion({delegation, state}: Agent): boolean {
  return delegation?.policy === 'herd' && delegation.outcome === 'blocked' && state !== 'discarded';
}

export function writeReply(child: Agent): void {
  write(child, `Reply to ${child.name}`, 'It goes on with your answer.', async (text) => {
    await surroundings.daemon.call('herd.reply', {agent: child.id, text});
    return 'has your answer in its queue';
  });
}

/** A child itself, or an orchestrator's worker. */
function steered(agent: Agent): Agent | undefined {
  return agent.delegation ? agent : agentById(agent.mission?.worker ?? undefined);
}

export function whyNotSteer(agent: Agent): string | undefined {
  const child = steered(agent);
  if (!child) return agent.mission ? 'has no worker just now' : 'is not a child or a worker';
  return hasEnded(child.state) ? `${child === agent ? 'is' : 'has a worker that is'} ${child.state}` : undefined;
}

export function writeSteering(agent: Agent): void {
  const child = steered(agent);
  if (!child) return;
  const {id, parent, delegation} = child;
  write(child, `Steer ${child.name}`, 'It goes in during the turn, where the CLI can take it.', async (text) => {
    const {daemon} = surroundings;
    if (delegation?.policy === 'herd')
      return daemon.call('herd.steer', {agent: id, text}).then(() => 'is being steered');
    const order = {agent: parent ?? '', name: delegation?.label, text, wait_secs: 3};
    const {acknowledged, reason} = await daemon.call('agi.steer', order);
    return acknowledged ? 'has acknowledged it' : `has not acknowledged it yet: ${oneLine(reason)}`;
  });
}
