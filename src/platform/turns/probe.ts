import {mkdtemp, rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {redactKeys} from '../guard/redact-keys.ts';
import {findProgram} from '../process/find-program.ts';
import {inheritedFrom} from '../runtimes/inherited.ts';
import {inBrief} from '../runtimes/reports.ts';
import type {Environment} from '../runtimes/runtime.ts';
import type {Ask} from './adapters/adapter.ts';
import {adapters, type AdaptedTool} from './adapters/index.ts';
import {runTurn} from './runner/run-turn.ts';
import {ToolProcess, type Surroundings} from './runner/tool-process.ts';
import type {DrivenTool} from './tools.ts';
import type {TurnFailure} from './turn-files.ts';

const SECONDS = {question: 15, turn: 45};
const MOST_LINES = 200;
const TRIAL_PROMPT = 'Reply with the one word OK, and use no tool.';

export interface Probe {
  tool: DrivenTool;
  path: string | null;
  version: string | null;
  problem: string | null;
  fix: string | null;
}

/** Whether a tool could take a turn in this environment. Only with `live` does it make a request to a model. */
export async function probeTool(tool: DrivenTool, environment: Environment, {live}: {live: boolean}): Promise<Probe> {
  const {name, install} = tool === 'command' ? {name: 'sh', install: 'Add /bin to PATH.'} : adapters[tool].program;
  const path = findProgram(name, environment) ?? null;
  const probe = {tool, path, version: null, problem: null, fix: null};
  if (!path) return {...probe, problem: `${name} is not on PATH`, fix: install};
  if (tool === 'command') return probe;

  // In an empty folder, no project's settings or hooks apply.
  const folder = await mkdtemp(join(tmpdir(), 'caco-probe-'));
  try {
    return {...probe, ...(await examine(tool, path, {folder, environment: inheritedFrom(environment)}, live))};
  } catch (error) {
    return {...probe, problem: `${name} does not start: ${(error as Error).message}`, fix: install};
  } finally {
    await rm(folder, {recursive: true, force: true, maxRetries: 3});
  }
}

async function examine(
  tool: AdaptedTool,
  path: string,
  where: {folder: string; environment: Environment},
  live: boolean,
) {
  const adapter = adapters[tool];
  const {code, ending, lines} = await question([path, '--version'], where);
  if (code !== 0) throw new Error(inBrief(redactKeys([`it ${ending}.`, ...lines.slice(-3)].join(' ')), 300));
  const version = /\d+\.\d+[\w.+-]*/.exec(lines.join('\n'))?.[0] ?? null;

  const ask: Ask = async (args, exchange) => (await question([path, ...args], where, exchange)).lines;
  if (await adapter.isLoggedOut?.(ask, where.environment)) {
    return {version, problem: `${adapter.program.name} is not logged in`, fix: adapter.logIn};
  }
  if (!live || !adapter.trial) return {version};

  const deadline = AbortSignal.timeout(SECONDS.turn * 1000);
  const failure = await runTurn({tool, ...adapter.trial, input: TRIAL_PROMPT}, {...where, deadline, print: () => 0});
  if (!failure) return {version};
  const fixes: Record<TurnFailure['kind'], string> = {
    auth_failed: adapter.logIn,
    rate_limited: "Wait for the provider's limit to pass, or raise it.",
    model_unavailable: `Choose another default model in the settings of ${adapter.program.name}.`,
    error: `Run \`${adapter.program.name}\` yourself to see what stops it.`,
  };
  const problem = deadline.aborted ? `took over ${SECONDS.turn} s` : `failed: ${failure.detail}`;
  return {version, problem: `a trial turn ${problem}`, fix: fixes[failure.kind]};
}

async function question(argv: string[], where: Surroundings, exchange?: Parameters<Ask>[1]) {
  const deadline = AbortSignal.timeout(SECONDS.question * 1000);
  const tool = new ToolProcess(argv, {...where, deadline});
  const [said, complaints]: [string[], string[]] = [[], []];
  tool.on('complaint', (line) => complaints.length < MOST_LINES && complaints.push(line));
  tool.on('output', (line) => {
    if (said.length < MOST_LINES) said.push(line);
    if (exchange?.until.test(line)) tool.endInput();
  });
  if (exchange) exchange.send.forEach((record) => tool.send(record));
  else tool.endInput();

  const {code, ending} = await tool.ended;
  return {code, ending: deadline.aborted ? `took over ${SECONDS.question} s` : ending, lines: [...said, ...complaints]};
}
