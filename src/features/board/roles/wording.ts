import {count} from '../../../../daemon-client/text.ts';
import type {RoleRules} from '../../../platform/config/board-rules.ts';

export function instructionsOf({name, lifecycle, queues, instructions}: RoleRules): string {
  const manner =
    lifecycle === 'driven'
      ? 'Caco starts a turn for you when there is work, and nobody reads along. Do that work, and end the turn. Never sleep or poll.'
      : 'Caco wakes you when there is new work, so never poll. `caco bd claim` takes your next bead, `caco bd show ID` ' +
        'says where it may go and what that needs, and `caco bd move ID QUEUE` hands it on. `caco role inbox` lists your messages.';
  const own = queues.length > 0 ? ` Your queues on the board: ${queues.join(', ')}.` : '';
  return [
    `Your role is ${name}.${own}`,
    `${manner} \`caco role send ROLE --body TEXT\` tells another role.`,
    instructions.trim(),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** For a role in a pane, this is the first prompt. */
export function goalOf({name, lifecycle}: RoleRules): string {
  if (lifecycle === 'driven') return `Answer the inbox of the role ${name}`;
  if (lifecycle === 'self-loop')
    return `Act as the ${name}: make one round as your instructions say, then end your turn.`;
  return `Act as the ${name}. Say in one line that you are ready, then end your turn.`;
}

export function wakeText({queues}: RoleRules, {ready, unread}: {ready: number; unread: number}): string {
  const news = [
    ready > 0 && `${count(ready, 'bead')} ready in ${queues.join(', ')}: take each with \`caco bd claim\`.`,
    unread > 0 && `${count(unread, 'unread message')}: see \`caco role inbox\`.`,
  ].filter(Boolean);
  return news.length > 0 ? `You have ${news.join(' You have ')}` : 'It is time for your next round.';
}
