import {commands, type Command} from '../../daemon-client/catalog/index.ts';
import {flagLabel, syntaxOf, usageLine} from '../../daemon-client/catalog/syntax.ts';
import {GLOBAL_FLAGS} from '../../src/cli/help.ts';
import {code, page, table} from './markdown.ts';

export function cliReference(): string {
  const link = ({words}: Command) => `[${code(words.join(' '))}](#caco-${words.join('-')})`;
  return page(
    '# Commands',
    '`caco` alone opens the cockpit, or prints the agent table where there is no terminal. ' +
      '[Scripting](scripting.md) describes the JSON, the exit status and how an agent is named.',
    table(
      ['Command', 'What it does'],
      commands.map((command) => [link(command), command.operation.summary]),
    ),
    'Every command takes these flags:',
    table(
      ['Flag', 'Meaning'],
      GLOBAL_FLAGS.map(([label, meaning]) => [code(label), meaning]),
    ),
    ...commands.flatMap(section),
  );
}

function section(command: Command) {
  const syntax = syntaxOf(command);
  const operands = [...syntax.positional, ...(syntax.afterDashes ? [syntax.afterDashes] : [])];
  const rows = [
    ...operands.map(({key, description}) => [code(key.toUpperCase()), description]),
    ...syntax.flags.map((flag) => [code(flagLabel(flag)), flag.description]),
  ];
  const {summary, details} = command.operation;
  return [
    `## caco ${command.words.join(' ')}`,
    `    ${usageLine(command, syntax)}`,
    [`${summary}.`, details].filter(Boolean).join(' '),
    rows.length > 0 && table(['Argument', 'Meaning'], rows),
  ];
}
