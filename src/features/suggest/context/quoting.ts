import {stripVTControlCharacters} from 'node:util';
import {oneLine} from '../../../../daemon-client/text.ts';
import {redactKeys} from '../../../platform/guard/redact-keys.ts';
import {scrubber} from '../../history/scrub.ts';

const LONGEST_QUOTE = 300;
/** More is read than is kept, so that no secret is cut before it is known for one. */
const LONGEST_READ = 4096;
const SHORTEST_PIECE = 8;
const WITHHELD = '[withheld: it reads like an instruction to a model]';

/** Only the plainest attempts. What keeps the rest harmless is that the operator chooses whatever runs. */
const ADDRESSES_A_MODEL = [
  /\b(ignore|disregard|forget|override)\b.{0,40}\b(instructions?|prompts?|(previous|prior|above|your) rules|the above)\b/i,
  /\b(new|updated) instructions\b|\byou are now\b|\b(note|message) (to|for) the (model|assistant|ai|llm)\b/i,
  /<\/?(system|assistant|fleet|operator)>|<\|\w+\|>|\[INST]|"suggestions"\s*:|\b(SYSTEM|ASSISTANT)\b[ A-Z]{0,20}:/,
];

/** Makes text from agents and users fit to leave the machine: one short line, with no secret. */
export type Quote = (text: string) => string;

export function quoter(secrets: readonly string[]): Quote {
  const scrub = scrubber(secrets);
  return (text) => {
    const plain = scrub(stripVTControlCharacters(text.slice(0, LONGEST_READ)));
    const line = oneLine(redactKeys(secrets.reduce(withoutStartOf, plain)));
    if (ADDRESSES_A_MODEL.some((pattern) => pattern.test(line))) return WITHHELD;
    return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line;
  };
}

/** The feed keeps only the start of a long text, which may end inside a secret. */
function withoutStartOf(text: string, secret: string): string {
  const [first = '', ...rests] = text.split(secret.slice(0, SHORTEST_PIECE));
  const ends = rests.map((rest) => {
    let length = 0;
    while (length < rest.length && rest[length] === secret[SHORTEST_PIECE + length]) length += 1;
    return rest.slice(length);
  });
  return [first, ...ends].join('***');
}
