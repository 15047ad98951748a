import {completeInput} from '../../../../daemon-client/catalog/complete-input.ts';
import type {OperationName} from '../../../../daemon-client/catalog/index.ts';
import {readCommand, type CommandLine} from '../../../../daemon-client/catalog/read-arguments.ts';
import {isRefusal} from '../../../../daemon-client/errors.ts';
import {simpleCommands} from '../../../platform/guard/simple-commands.ts';

const NEVER_SUGGESTED: Partial<Record<OperationName, string>> = {
  'suggest.run': 'it would run another suggestion, unseen',
  mcp: 'it serves a program, and not a person',
  demo: 'it opens a second cockpit',
};

export function whyNeverSuggested(name: OperationName): string | undefined {
  return NEVER_SUGGESTED[name];
}

/** Why `caco` would refuse these words as bad usage, if it would. It is the command's own parser that says so. */
export function whyInvalid(args: readonly string[]): string | undefined {
  try {
    const line = readCommand(args);
    if (!line) return `\`${['caco', ...args.slice(0, 2)].join(' ').slice(0, 80)}\` is not a command`;
    if (line.wantsHelp) return undefined;

    const {command, fields} = line;
    completeInput({...command, fields}, withoutFile(line), {agentId: undefined, currentFolder: () => undefined});
    return whyNeverSuggested(command.name);
  } catch (error) {
    if (isRefusal(error)) return error.message;
    throw error;
  }
}

/** The `caco` commands in some shell text, however deep they lie. Those that cannot be read are left out. */
export function cacoCommandsIn(text: string): CommandLine[] {
  return simpleCommands(text).commands.flatMap(([program, ...args]) => {
    try {
      return (program === 'caco' && readCommand(args)) || [];
    } catch (error) {
      if (isRefusal(error)) return [];
      throw error;
    }
  });
}

/** The file is read only when the command runs, so its name stands for its text. */
function withoutFile({command, input}: CommandLine): CommandLine['input'] {
  const {file} = command.operation.command || {};
  if (!file || input[file.flag] === undefined) return input;
  const {[file.flag]: path, ...rest} = input;
  return {...rest, [file.into]: path};
}
