import type {Function as Definition, SyntaxNode} from 'unbash';
import {shellQuote} from '../../../process/shell-quote.ts';
import {BREAK, UNKNOWN} from './marks.ts';
import {ARGUMENTS} from './parameters.ts';
import type {Input, Shell} from './shell.ts';

/** The body is judged at once as well as at each call, since a trap or a later command may be what calls it. */
export function defineFunction({name, body}: Definition, shell: Shell): void {
  const definitions = shell.functions.get(name.value) ?? new Map<SyntaxNode, string>();
  shell.functions.set(name.value, definitions.set(body, shell.source));
  shell.leniently(() => runDefined([name.value, UNKNOWN], shell, undefined));
}

/** Runs the alias or the function that the first word names, if the text has defined one. */
export function runDefined([name = '', ...args]: readonly string[], shell: Shell, stdin: Input): string | undefined {
  const [alias, definitions] = [shell.aliases.get(name), shell.functions.get(name)];
  if (alias === undefined && !definitions) return undefined;

  const running = shell.calls.filter((call) => call.name === name);
  if (definitions && running.some(({forks}) => forks < shell.forks)) shell.refuse('is part of a fork bomb');
  // An alias does not expand inside itself. A function's second round shows what it passes to itself.
  if (running.length >= (definitions ? 2 : 1)) return definitions && UNKNOWN;

  shell.calls.push({name, forks: shell.forks});
  const aliased = alias === undefined ? '' : shell.runText([alias, ...args.map(shellQuote)].join(' '), stdin);
  const ways = [...(definitions ?? [])].map(
    ([body, source]) =>
      () =>
        shell.within(source, () => shell.run(body, stdin)),
  );
  const outputs = shell.variables.during([[ARGUMENTS, args.join(BREAK)]], () => shell.variables.either(ways));
  shell.calls.pop();
  return aliased + outputs.join('');
}
