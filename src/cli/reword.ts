import {commands, type Command} from '../../daemon-client/catalog/index.ts';
import {syntaxOf} from '../../daemon-client/catalog/syntax.ts';
import type {ErrorBody} from '../../daemon-client/errors.ts';

const TOOL_NAME = /\b(?:(?:agi|herd)_[a-z]+|wait_for_agent)\b/g;

/** The daemon names inputs and tools as programs and models know them. A person at a shell has flags and commands. */
export function inShellWords({code, message, guidance}: ErrorBody, command: Command | undefined): string {
  if (!command || code !== 'invalid_request') return `${message}\n${guidance.replace(TOOL_NAME, commandOfTool)}`;

  const {flags, positional} = syntaxOf(command);
  const problems = message.split('; ').map((problem) => {
    const key = /^\w+(?=:| is | must | has )/.exec(problem)?.[0];
    const flag = flags.find(({field}) => field.key === key && !positional.includes(field));
    return key && flag ? `--${flag.name}${problem.slice(key.length)}` : problem;
  });
  return `${problems.join('; ')}\n${guidance} See \`caco ${command.words.join(' ')} --help\`.`;
}

function commandOfTool(tool: string): string {
  const command = commands.find(({name}) => name.replace(/[.-]/g, '_') === tool);
  return command ? `\`caco ${command.words.join(' ')}\`` : tool;
}
