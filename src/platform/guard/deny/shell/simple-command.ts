import type {Command} from 'unbash';
import {assign, assignedValue, withVariables} from './assign.ts';
import {runProgram} from './dispatch.ts';
import {Expander} from './expand.ts';
import {runDefined} from './functions.ts';
import {UNKNOWN} from './marks.ts';
import {redirected} from './redirects.ts';
import type {Input, Shell} from './shell.ts';

export function runCommand(command: Command, shell: Shell, stdin: Input): string {
  const {name, args, prefix, redirects} = command;
  const expander = new Expander(shell, stdin);
  shell.written = shell.source.slice(command.pos, command.end);

  const words = [...(name ? [name] : []), ...args].flatMap((word) =>
    word.type === 'Word' ? expander.fields(word) : `${word.name}=${assignedValue(word, shell, expander)}`,
  );
  const assignments = prefix.filter((part) => part.type === 'Assignment');
  if (words.length === 0) {
    for (const each of assignments) assign(each.name, assignedValue(each, shell, expander), shell);
    // `$(<file)` prints the file.
    return redirected(redirects, shell, stdin, (input) => (redirects[0]?.operator === '<' ? (input ?? UNKNOWN) : ''));
  }

  const pairs = assignments.map((each) => [each.name, assignedValue(each, shell, expander)] as const);
  return redirected(redirects, shell, stdin, (input) =>
    withVariables(pairs, shell, () => {
      // The program of that name is judged too, since the definition may not have been reached.
      const defined = runDefined(words, shell, input);
      const output = runProgram(words, shell, input);
      return defined ?? output;
    }),
  );
}
