import {HERD_GUIDANCE} from '../../../../daemon-client/herd-text.ts';
import {relayPrompt} from '../../../../daemon-client/relay-prompt.ts';
import type {Message, Pi} from '../api.ts';
import type {Family} from './family.ts';

const WAKE = /^\[caco-wake [\da-f]{16} from caco\] /;
/** Some providers refuse two replies in a row, so an old wake leaves this in its place. */
const SPENT_WAKE = '[An earlier wake. agi_worker has the state and the report of each worker.]';

/** The guidance is there only when the tool is. */
export function addHerdGuidance(pi: Pi): void {
  pi.on('before_agent_start', ({systemPromptOptions: options}) => {
    if (!options) return;
    const hasTool = options.selectedTools.includes('herd_spawn') && !options.hiddenTools?.includes('herd_spawn');
    if (hasTool) options.sections.herd_orchestration = HERD_GUIDANCE;
    else delete options.sections.herd_orchestration;
  });
}

/** An ordinary turn has the mission's files as they are now. A wake changes no section, and so adds only its own news. */
export function addMissionContext(pi: Pi, family: Family, identity: NodeJS.ProcessEnv): void {
  let shown: string | undefined;

  pi.on('input', async ({text}, context) => {
    shown = (await relayPrompt(text, identity)) ?? shown;
    // The mode may have been switched from outside, and this prompt may have resumed a stopped run.
    if (shown ?? family.isInMode) await family.look(context);
    if (family.self && !family.isInMode) shown = undefined;
    // A process whose first turn is a wake has been shown nothing yet.
    else if (family.isInMode) shown ??= await relayPrompt('', identity);
  });

  pi.on('before_agent_start', ({systemPromptOptions: options}) => {
    if (options && shown) options.sections.agi_mission = shown;
    else delete options?.sections.agi_mission;
  });

  pi.on('context', ({messages}) => (shown ? {messages: withoutOldWakes(messages)} : undefined));
}

/** A wake is old once the model has replied to it and has been told something else. */
export function withoutOldWakes(messages: readonly Message[]): Message[] {
  const latest = messages.findLastIndex(({role}) => role === 'user');
  const lastReply = messages.slice(0, Math.max(0, latest)).findLastIndex(({role}) => role === 'assistant');
  return messages.map((message, index) =>
    index < lastReply && isWake(message) ? {...message, content: [{type: 'text', text: SPENT_WAKE}]} : message,
  );
}

function isWake({role, content}: Message): boolean {
  return role === 'user' && WAKE.test(typeof content === 'string' ? content : (content?.[0]?.text ?? ''));
}
