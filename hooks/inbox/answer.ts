import type {Choice} from '../../daemon-client/records/choice.ts';
import {count, oneLine} from '../../daemon-client/text.ts';
import {reveal} from '../agents/selection.ts';
import {openLineWithDraft} from '../dialogs/prompt.ts';
import {showDiffOf} from '../review/friend-diff.ts';
import {agentById} from '../stores/fleet.ts';
import {explain, notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import {inboxViewer} from '../viewer/viewer.ts';
import type {Entry, Way} from './entries.ts';
import {inboxStore, openEntry} from './inbox.ts';

/** The answer that was typed last, which outlasts Esc and a refusal. */
let unsent: {choice: string; text: string} | undefined;

/** An Enter that comes sooner than this was meant for the prompt that was there before. */
const TIME_TO_NOTICE_MS = 400;

type Prompts = Entry & {kind: 'prompt'};

/** Gives the answer that is under the cursor. Nothing is approved unseen. */
export async function answerOpenEntry(): Promise<void> {
  const {way: index, replacedAt, answering} = inboxStore.getState();
  const entry = openEntry();
  const way = entry?.ways[index];
  if (!entry || !way || answering.has(entry.key)) return;
  if (performance.now() - replacedAt < TIME_TO_NOTICE_MS) {
    return notify('This has only just come up. Read it, then press the key again.', 'warning');
  }
  if (entry.kind === 'prompt') return answerPrompts(entry, way);
  if (way.does !== 'revoke') return;
  const {command} = await surroundings.daemon.call('choices.revoke', {rule: entry.rule.id});
  notify(`Agents will ask before they run \`${command}\``);
}

async function answerPrompts(entry: Prompts, way: Way): Promise<void> {
  if (way.does === 'choose') {
    const {top, size, document} = inboxViewer;
    const mayApprove = entry.first.kind === 'permission' && way.label !== 'Deny';
    if (!mayApprove || top + size.height >= document.length) return resolve(entry, {option: way.option}, way.label);
    inboxViewer.scrollBy(size.height - 1);
    notify('There is more of it. Read to the end, then answer.');
  } else if (way.does === 'write') {
    openLineWithDraft(`Answer ${nameOf(entry.choices)}`, 'your answer', (text) => resolve(entry, {text}, text), {
      draft: unsent?.choice === entry.first.id ? unsent.text : '',
      onClose: (text) => (unsent = {choice: entry.first.id, text}),
    });
  } else if (way.does === 'open_diff') {
    const agent = agentById(entry.first.agent_id);
    if (agent) await showDiffOf(agent, agent.landing?.friend);
  } else {
    uiStore.setState({tab: 'pane', zoomed: false});
    reveal(entry.first.agent_id);
  }
}

async function resolve(
  {key, choices}: Prompts,
  answer: {option: number} | {text: string},
  words: string,
): Promise<void> {
  inboxStore.setState(({answering}) => ({answering: new Set([...answering, key])}));
  const results = await Promise.allSettled(
    choices.map(({id}) => surroundings.daemon.call('choices.resolve', {choice: id, ...answer})),
  );
  inboxStore.setState(({answering}) => ({answering: new Set([...answering].filter((other) => other !== key))}));

  const failures = results.flatMap((result) => (result.status === 'rejected' ? explain(result.reason) : []));
  if (failures.length === 0) return notify(`Answered ${nameOf(choices)}: ${oneLine(words)}`);
  const tally = choices.length > 1 ? `${choices.length - failures.length} of ${choices.length} were answered. ` : '';
  notify(tally + failures.slice(0, 2).join(' '), 'error');
}

export function nameOf(choices: readonly Choice[]): string {
  return choices.length === 1 ? (choices[0]?.agent_name ?? '') : count(choices.length, 'agent');
}
