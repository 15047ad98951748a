import {findProgram} from '../process/find-program.ts';
import type {Environment} from '../runtimes/runtime.ts';
import type {DrivenTool} from './tools.ts';

export interface Probe {
  tool: DrivenTool;
  path: string | null;
  version: string | null;
  problem: string | null;
  fix: string | null;
}

export function probeTool(tool: DrivenTool, environment: Environment, _options: {live: boolean}): Promise<Probe> {
  const name = {command: 'sh', cursor: 'cursor-agent'}[tool as string] ?? tool;
  const path = findProgram(name, environment) ?? null;
  const fault = path ? {problem: null, fix: null} : {problem: `${name} is not on PATH`, fix: `Install ${name}.`};
  return Promise.resolve({tool, path, version: null, ...fault});
}
