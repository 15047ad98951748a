import {messageOf} from '../../../../../daemon-client/errors.ts';
import {oneLine} from '../../../../../daemon-client/text.ts';
import {badInput, type Issue} from '../issue.ts';

export interface Placed {
  place: string;
  record: Issue;
}

/** Reads one object a line, or one array of objects, or one object on many lines. */
export function readJsonRecords(text: string): Placed[] {
  const isOneValue = /^\s*(\[|\{\s*\n)/.test(text);
  if (!isOneValue) {
    return text
      .split('\n')
      .flatMap((line, index) => (line.trim() ? placed(`line ${index + 1}`, parse(line, index)) : []));
  }
  return [parse(text, 0)].flat().map((value, index) => placed(`item ${index + 1}`, value));
}

/** Gives each key that is one of `known` but for its letter case, or its dashes, the known spelling. */
export function respelled(record: Issue, known: readonly string[]): Issue {
  const bare = (key: string) => key.toLowerCase().replace(/[-_ ]/g, '');
  const strays = Object.keys(record).filter((key) => !known.includes(key));
  const wanted = new Map(known.filter((key) => strays.length > 0 && !(key in record)).map((key) => [bare(key), key]));
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [wanted.get(bare(key)) ?? key, value]));
}

export function isObject(value: unknown): value is Issue {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function placed(place: string, value: unknown): Placed {
  if (isObject(value)) return {place, record: value};
  throw badInput(place, 'is not a JSON object');
}

function parse(text: string, linesBefore: number): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = messageOf(error);
    const offset = /at position (\d+)/.exec(message)?.[1];
    const isPlaced = offset !== undefined || !text.trim().includes('\n');
    const line = linesBefore + text.slice(0, Number(offset ?? 0)).split('\n').length;
    throw badInput(
      isPlaced ? `line ${line}` : 'the text',
      `is not JSON: ${oneLine(message).replace(/ \(line .*\)$/, '')}`,
    );
  }
}
