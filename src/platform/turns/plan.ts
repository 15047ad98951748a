import {writeFile, writeJson} from '../files/write-file.ts';
import {command} from '../runtimes/command/index.ts';
import type {Launch, LaunchPlan} from '../runtimes/runtime.ts';
import {withInstructions} from './adapters/adapter.ts';
import {adapters} from './adapters/index.ts';
import type {DrivenTool} from './tools.ts';
import {turnFiles, type Turn} from './turn-files.ts';

/** Writes the files of one turn into `launch.runFolder`. Rejects, with a message for the operator, if it cannot run. */
export async function planTurn(tool: DrivenTool, launch: Launch): Promise<LaunchPlan> {
  if (tool === 'command') return planCommand(launch);
  const files = turnFiles(launch.runFolder);
  const {argv, input, settings, ...plan} = await adapters[tool].plan(launch);
  writeFile(files.prompt, launch.prompt);
  writeJson(files.turn, {tool, argv, input, settings} satisfies Turn);
  const caco = launch.mcpCommand.slice(0, -1);
  return {...plan, argv: [...caco, 'turn-runner', launch.runFolder]};
}

/** A command has no protocol, so it needs no runner. */
async function planCommand(launch: Launch): Promise<LaunchPlan> {
  const files = turnFiles(launch.runFolder);
  const {argv} = await command.plan(launch);
  writeFile(files.prompt, withInstructions(launch));
  writeJson(files.turn, {tool: 'command', argv, input: ''} satisfies Turn);
  return {
    argv: ['sh', '-c', 'exec "$@" <"$CACO_PROMPT_FILE"', 'sh', ...argv],
    environment: {CACO_PROMPT_FILE: files.prompt},
  };
}
