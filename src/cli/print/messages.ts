import type {Choice} from '../../../daemon-client/records/choice.ts';
import type {Loop, Message} from '../../../daemon-client/records/message.ts';
import {age, clockTime, duration, oneLine} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {indented, table} from './table.ts';

export const messagePrinters: Printers = {
  'msg.send': receipt,
  'agent.nudge': receipt,
  'msg.broadcast': (messages) => messages.map(receipt).join('\n') || 'No agent is live, so nothing was queued.',
  'msg.inbox': (messages) => messages.map(letter).join('\n\n') || 'No messages.',
  'agent.mute': ({name}) => `${name} is muted. Its prompts still reach the inbox.`,
  'agent.unmute': ({name}) => `${name} is no longer muted`,
  loop: ({id, interval_secs: seconds}) =>
    `Loop ${id} sends every ${duration(seconds)} from now on. \`caco loop stop ${id}\` ends it.`,
  'loop.list': (loops) => (loops.length === 0 ? 'No loops.' : loopTable(loops)),
  'loop.stop': ({id}) => `Loop ${id} has ended`,
  'choices.list': choiceList,
  'choices.resolve': ({agent_name: name, outcome}) => `${name} was answered: ${outcome}`,
  'choices.ask': ({id}) => `Choice ${id} is in the inbox. The answer comes as a message.`,
  'choices.rules': (rules) =>
    rules.length === 0
      ? 'No command is always allowed.'
      : table([
          ['ID', 'PROJECT', 'USES', 'COMMAND'],
          ...rules.map(({id, project, uses, command}) => [id, project, String(uses), command]),
        ]),
  'choices.revoke': ({command, project}) => `Agents of ${project} will ask before they run \`${command}\``,
};

function receipt({id, agent_name: name, status, reason}: Message): string {
  return status === 'queued'
    ? `Message ${id} is queued for ${name}`
    : `Message ${id} to ${name} is ${status}: ${reason}`;
}

function letter({id, created_at: at, from, agent_name: name, kind, status, reason, body}: Message): string {
  return `${clockTime(at)} ${kind} ${id} from ${from} to ${name}\n  ${status}: ${reason}\n${indented(body)}`;
}

function loopTable(loops: readonly Loop[]): string {
  const rows = loops.map((loop) => [
    loop.id,
    loop.agent_id ?? `all of ${loop.project}`,
    duration(loop.interval_secs),
    `in ${age(Date.now(), Date.parse(loop.next_at))}`,
    oneLine(loop.body.slice(0, 200)),
  ]);
  return table([['ID', 'TO', 'EVERY', 'NEXT', 'BODY'], ...rows]);
}

function choiceList(choices: readonly Choice[]): string {
  if (choices.length === 0) return 'Nothing waits for an answer.';
  const hint = choices.some(({status}) => status === 'open')
    ? ['Answer with `caco choices resolve ID --option N`, or with `--text TEXT`.']
    : [];
  return [...choices.map(choiceBlock), ...hint].join('\n\n');
}

function choiceBlock(choice: Choice): string {
  const {id, agent_name: name, kind, created_at: since, question, detail, options, status} = choice;
  const heading = `${id}  ${name} (${choice.project})  ${kind}  ${age(since, Date.now())}`;
  if (status !== 'open') return `${heading}\n${indented(question)}\n  ${status}: ${oneLine(choice.outcome ?? '')}`;

  const ways = [
    ...options.map((label, index) => `  ${index + 1}. ${oneLine(label)}`),
    ...(choice.takes_text
      ? [
          `  --text 'WORDS' ${choice.kind === 'landing' ? 'declines, and tells the agent why' : 'gives an answer of your own'}`,
        ]
      : []),
  ];
  const inPane = `  Answer it in the pane: caco agent attach ${choice.agent_id}`;
  return [
    heading,
    indented(question),
    ...(detail ? [indented(detail)] : []),
    ...(ways.length > 0 ? ways : [inPane]),
  ].join('\n');
}
