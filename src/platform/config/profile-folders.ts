import {join} from 'node:path';

const HOME_FOLDERS = ['.claude/agents', '.pi/agent/agents', '.pi/agent/agi/agents'];

/** Where the operator's own profiles are, in the order in which they win. */
export function operatorFolders(stateFolder: string, home: string): string[] {
  return [join(stateFolder, 'profiles'), ...HOME_FOLDERS.map((name) => join(home, name))];
}
