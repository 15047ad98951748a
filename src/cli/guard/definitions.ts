import {homedir} from 'node:os';
import {resolve} from 'node:path';
import {stateFolder} from '../../../daemon-client/locations.ts';
import {operatorFolders} from '../../platform/config/profile-folders.ts';
import {toolCalls, type Payload} from '../gate/tool-calls.ts';

/** The word after a redirect or `tee`. */
const WRITTEN_BY_SHELL = /(?:>\|?|\btee(?:\s+-[\w-]+)*\s)\s*((?:"[^"]*"|'[^']*'|[^\s;&|<>()"'])+)/g;

/** Why a child may not make this tool call, if it would write an agent definition. The daemon's audit finds the rest. */
export function entry(payload: Payload): string | undefined {
  const [home, state] = [homedir(), stateFolder()];
  const expanded = (word: string) =>
    word
      .replace(/["']/g, '')
      .replace(/^(~|\$HOME\b|\$\{HOME\})/, () => home)
      .replace(/^\$(CACOPHONY_DIR\b|\{CACOPHONY_DIR\})/, () => state);

  const written = toolCalls(payload).flatMap(({tool_name: tool, tool_input: input = {}}) => {
    if (tool === 'Bash') return [...String(input.command).matchAll(WRITTEN_BY_SHELL)].map(([, word = '']) => word);
    return tool === 'Write' || tool === 'Edit' ? [String(input.path ?? input.file_path)] : [];
  });
  const isDefinition = (file: string) => operatorFolders(state, home).some((folder) => file.startsWith(`${folder}/`));
  const file = written.map((word) => resolve(payload.cwd, expanded(word))).find(isDefinition);
  return file && `${file} is an agent definition, which only the operator may change`;
}
