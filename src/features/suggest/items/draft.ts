import * as z from 'zod';
import {LONGEST_SCRIPT_BYTES} from '../../../../daemon-client/catalog/suggest.ts';
import {suggestionTypes} from '../../../../daemon-client/records/suggestion.ts';
import {oneLine, printable} from '../../../../daemon-client/text.ts';
import {plainWords} from '../../../platform/guard/plain-command.ts';
import {shellCommand} from '../../../platform/process/shell-quote.ts';
import {whyInvalid} from './catalog-check.ts';

const LONGEST_NAME = 200;
const LONGEST_REASON = 2000;

/** An item before it is stored. */
export interface Draft {
  name: string;
  reason: string;
  type: string;
  args: string[] | null;
  script: string | null;
  command: string;
  allowMultipleRuns: boolean;
  /** Why it cannot run. */
  error: string | undefined;
}

type Payload = Pick<Draft, 'args' | 'script' | 'command' | 'error'>;

/** No item fails this: a field of the wrong kind reads as a missing one. Whatever else a model adds is dropped. */
const givenItem = () =>
  z.object({
    name: z.string().catch(''),
    reason: z.string().catch(''),
    type: z.string().trim().toLowerCase().catch(''),
    args: z.unknown().optional(),
    script: z.string().catch(''),
    allow_multiple_runs: z.boolean().catch(false),
  });

/** Reads an item as a model or a rule gave it. One that is wrong is kept, and says why. */
export function draftOf(value: unknown): Draft {
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  const given = givenItem().parse(isObject ? value : {reason: JSON.stringify(value)});
  const name = oneLine(cut(given.name, LONGEST_NAME));
  const reason = printable(cut(given.reason, LONGEST_REASON)).trim();
  const hasScript = given.type === 'bash' || (!given.type.startsWith('caco_') && given.script !== '');
  const payload = hasScript ? scriptPayload(given.script) : cacoPayload(given.args, given.type);

  const errors = [
    !isObject && 'it is not an object',
    !suggestionTypes.some((type) => type === given.type) && `its type is not one of ${suggestionTypes.join(', ')}`,
    !name && 'it has no name',
    !reason && 'it has no reason',
    payload.error,
  ];
  return {
    ...payload,
    name: name || '(no name)',
    reason,
    type: oneLine(cut(given.type, LONGEST_NAME)),
    allowMultipleRuns: given.allow_multiple_runs,
    error: errors.find((error) => typeof error === 'string'),
  };
}

/** Text that is one plain `caco` command stays such an item, and so is still held to the catalog. */
export function draftOfText(text: string, original: {name: string; number: number}): Draft {
  const [program, ...args] = plainWords(text.replaceAll('\r\n', '\n')) ?? [];
  const payload = program === 'caco' ? {type: 'caco_cli', args} : {type: 'bash', script: text};
  const name = `Edited: ${original.name.replace(/^Edited: /, '')}`;
  return draftOf({name, reason: `You changed the command of item ${original.number}.`, ...payload});
}

function scriptPayload(given: string): Payload {
  const script = given.replaceAll('\r\n', '\n');
  const error = script.trim() === '' ? 'it has no script' : whyUnshowable(script);
  const kept = cut(script, LONGEST_SCRIPT_BYTES);
  return {args: null, script: kept, command: kept, error};
}

function cacoPayload(given: unknown, type: string): Payload {
  const words = z
    .array(z.union([z.string(), z.number().transform(String)]))
    .safeParse(typeof given === 'string' ? plainWords(given) : given).data;
  if (!words) return {args: null, script: null, command: '', error: 'its args are not a list of words'};

  const args = (words[0] === 'caco' ? words.slice(1) : words).map((word) => word.replaceAll('\r\n', '\n'));
  const [first, ...rest] = args;
  const line = type === 'caco_action' && first !== undefined ? [...first.split('.'), ...rest] : args;
  const command = shellCommand(['caco', ...line]);
  const error = whyUnshowable(command) ?? whyInvalid(line);
  const kept = cut(command, LONGEST_SCRIPT_BYTES);
  return {args: kept === command ? args : null, script: null, command: kept, error};
}

/** What runs must be what the operator saw. */
function whyUnshowable(command: string): string | undefined {
  if (Buffer.byteLength(command) > LONGEST_SCRIPT_BYTES) return 'its command is longer than the limit of 64 KiB';
  return printable(command) === command ? undefined : 'its command has control characters, which cannot be shown';
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
