import {createContext, Script} from 'node:vm';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';

const REGEX_DEADLINE_MS = 250;

export interface Query {
  text: string;
  regex?: boolean | undefined;
  case_sensitive?: boolean | undefined;
}

/** The first match in one line. */
export interface Match {
  line: number;
  start: number;
  end: number;
}

export interface Matcher {
  /** Any text that holds a match holds this too, even as JSON. */
  clue: RegExp | undefined;
  find(lines: readonly string[]): Match[];
}

export function matcherFor({text, regex, case_sensitive: mindsCase}: Query): Matcher {
  const flags = mindsCase ? '' : 'i';
  if (regex) return {clue: undefined, find: withDeadline(compile(text, flags))};

  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), flags);
  const [longestWord] = (text.match(/\w+/g) ?? []).sort((one, other) => other.length - one.length);
  return {clue: longestWord ? new RegExp(longestWord, flags) : undefined, find: (lines) => findAll(pattern, lines)};
}

function compile(text: string, flags: string): RegExp {
  try {
    return new RegExp(text, flags);
  } catch (error) {
    throw new Refusal('invalid_request', messageOf(error), {guidance: 'Correct it, or leave out --regex.'});
  }
}

function findAll(pattern: RegExp, lines: readonly string[]): Match[] {
  return lines.flatMap((text, line) => {
    const found = pattern.exec(text);
    return found?.[0] ? {line, start: found.index, end: found.index + found[0].length} : [];
  });
}

/** An expression can backtrack for years, and only a script's deadline can stop it on the way. */
function withDeadline(pattern: RegExp): Matcher['find'] {
  const context = createContext();
  const script = new Script('work()');
  return (lines) => {
    context.work = () => findAll(pattern, lines);
    try {
      return script.runInContext(context, {timeout: REGEX_DEADLINE_MS}) as Match[];
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      throw new Refusal('search_too_slow', 'The regular expression takes too long', {
        guidance: 'Take out repeats within repeats, such as (a+)+, or search for plain text.',
      });
    }
  };
}
