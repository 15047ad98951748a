import {setTimeout as delay} from 'node:timers/promises';
import {endpointOf, type HttpSettings} from './endpoint.ts';
import {failureOf, refusesSchema, retryAfterSecs} from './http-failure.ts';
import type {Question} from './question.ts';
import type {Outcome} from './sdk/outcome.ts';

/** Someone is waiting, so a longer pause is theirs to decide on. */
const LONGEST_PAUSE_SECS = 5;

/** Resolves to the text of a whole reply. `deadline` is on the clock of `performance.now()`. */
export async function askEndpoint(settings: HttpSettings, question: Question, deadline: number): Promise<string> {
  const endpoint = endpointOf(settings, question);
  const {entry: generate} = await import('./sdk/main.ts');
  const {system, prompt, schema, signal} = question;

  let outcome = await generate(endpoint, {system, prompt, schema, signal});
  const pauseMs = pauseAskedFor(outcome);
  if (pauseMs !== undefined && performance.now() + 2 * pauseMs < deadline) {
    await delay(pauseMs, undefined, {signal});
    outcome = await generate(endpoint, {system, prompt, schema, signal});
  }
  if (refusesSchema(outcome)) outcome = await generate(endpoint, {system, prompt, signal});

  if (outcome.kind === 'reply') return outcome.text;
  throw failureOf(outcome, endpoint);
}

function pauseAskedFor(outcome: Outcome): number | undefined {
  const secs = outcome.kind === 'response' && outcome.status === 429 ? retryAfterSecs(outcome) : undefined;
  return secs !== undefined && secs <= LONGEST_PAUSE_SECS ? secs * 1000 : undefined;
}
