import {oneLine} from '../../../daemon-client/text.ts';
import {asText} from '../../platform/hosts/none/protocol.ts';
import type {Printers} from './result.ts';

export const conversationPrinters: Printers = {
  'agent.conversation': ({entries, queued}) =>
    [
      asText(entries) || 'Nothing has been said.',
      ...queued.map(({text, reason}) => `Queued (${reason}): ${oneLine(text)}`),
    ].join('\n'),
  'agent.interrupt': ({name}) => `${name} was told to end its turn`,
  'agent.slash': ({agent_id: id, agent_name: name}) =>
    `The command is queued for ${name}. \`caco agent logs ${id}\` will show what it says.`,
};
