import {surroundings} from '../stores/surroundings.ts';

const COMMAND_NOT_FOUND = 127;

/** Lends the terminal to the operator's editor, and resolves to whether it ended well. */
export async function runEditor(path: string, cwd: string): Promise<boolean> {
  const {environment} = surroundings;
  // As in git, the setting is shell text, and may have arguments.
  const editor = environment.VISUAL || environment.EDITOR || 'vi';
  const status = await surroundings.run({argv: ['/bin/sh', '-c', `${editor} "$1"`, 'sh', path], cwd, environment});
  if (status === COMMAND_NOT_FOUND) throw new Error(`${editor} was not found. Set EDITOR, and open Caco again.`);
  return status === 0;
}
