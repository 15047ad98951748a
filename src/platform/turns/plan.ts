import {writeFile, writeJson} from '../files/write-file.ts';
import {command} from '../runtimes/command/index.ts';
import type {Launch, LaunchPlan} from '../runtimes/runtime.ts';
import type {DrivenTool} from './tools.ts';
import {turnFiles} from './turn-files.ts';

/** Writes the files of one turn into `launch.runFolder`. Rejects, with a message for the operator, if it cannot run. */
export async function planTurn(tool: DrivenTool, launch: Launch): Promise<LaunchPlan> {
  if (tool !== 'command') throw new Error(`${tool} cannot take driven turns`);
  const files = turnFiles(launch.runFolder);
  const {argv} = await command.plan(launch);
  writeFile(files.prompt, [launch.instructions, launch.prompt].filter(Boolean).join('\n\n'));
  writeJson(files.turn, {tool});
  return {
    argv: ['sh', '-c', 'exec "$@" <"$CACO_PROMPT_FILE"', 'sh', ...argv],
    environment: {CACO_PROMPT_FILE: files.prompt},
  };
}
