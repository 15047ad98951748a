import {untilChoices} from '../../support/inbox.ts';

/** Answers the question about the folder on which a CLI opens. */
export async function trustFolder(fleet) {
  const [trust] = await untilChoices(fleet);
  expect(trust.kind).toBe('trust');
  const option = 1 + trust.options.findIndex((label) => /^(Yes|Trust)/.test(label));
  await fleet.json(['choices', 'resolve', trust.id, '--option', String(option)]);
}
