import {messagesOf} from '../../../support/inbox.ts';
import {until} from '../../../support/until.ts';

/** Starts a worker that runs this shell text. */
export const delegateScript = (lead, name, prompt) => lead.call('agi.delegate', {name, prompt, profile: 'script'});

export function untilWorker(lead, name, state) {
  const look = () => lead.call('agi.worker', {name});
  const find = () => look().then((worker) => worker.state === state && worker);
  return until(`${name} to be ${state}`, find, async () => JSON.stringify(await look()));
}

/** The texts of the wakes that it has been sent, oldest first, without the marks that make them comments. */
export async function wakesOf(fleet, lead) {
  const wakes = (await messagesOf(fleet, lead)).filter(({kind, status}) => kind === 'wake' && status !== 'undelivered');
  return wakes
    .sort((one, other) => one.created_at.localeCompare(other.created_at))
    .map(({body}) => body.replace(/^# /gm, ''));
}

export function untilWakes(fleet, lead, amount) {
  const find = () => wakesOf(fleet, lead).then((wakes) => wakes.length >= amount && wakes);
  return until(`${amount} wakes`, find, async () => JSON.stringify(await messagesOf(fleet, lead)));
}
