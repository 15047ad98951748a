import {until} from './until.ts';

export const choicesOf = (fleet, input = {}) => fleet.client.call('choices.list', input);

/** Resolves to the open choices, once there are exactly this many. */
export function untilChoices(fleet, amount = 1) {
  const find = () => choicesOf(fleet).then((choices) => choices.length === amount && choices);
  return until(`${amount} open choices`, find, async () => JSON.stringify(await choicesOf(fleet), null, 2));
}

export const messagesOf = (fleet, agent) => fleet.client.call('msg.inbox', {agent: agent.id, limit: 1000});

/** Resolves to the agent's first message that has these values. */
export function untilMessage(fleet, agent, wanted) {
  const fits = (message) => Object.entries(wanted).every(([key, value]) => message[key] === value);
  const find = async () => (await messagesOf(fleet, agent)).find(fits);
  return until(`a message with ${JSON.stringify(wanted)}`, find, async () =>
    JSON.stringify(await messagesOf(fleet, agent), null, 2),
  );
}

/** The texts of the feed's events of one kind. */
export async function newsOf(fleet, kind) {
  return (await fleet.client.call('feed', {limit: 1000})).filter((event) => event.kind === kind).map(({text}) => text);
}

export function untilNews(fleet, kind) {
  return until(`${kind} in the feed`, async () => (await newsOf(fleet, kind))[0]);
}
