import {execa} from 'execa';
import {lookUp} from '../files/look-up.ts';
import {redactUrls} from '../guard/redact.ts';
import {findProgram} from '../process/find-program.ts';
import {killGroup} from '../process/kill-group.ts';

const DEADLINE_MS = 60_000;
const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;
const OVERRIDE = 'CACO_GH_COMMAND_OVERRIDE';

/** These would make gh colour its JSON, or print its requests among its errors. */
const DISPLAY_VARIABLES = /^(GH_FORCE_TTY|CLICOLOR_FORCE|GH_DEBUG|DEBUG)$/;
const UNATTENDED = {GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1'};

/** gh's status when it has no login, and the shell's when a command cannot be run. */
const LOGGED_OUT = 4;
const CANNOT_RUN = [126, 127];

type Environment = Readonly<Record<string, string | undefined>>;

/** Runs gh, and resolves to its standard output. */
export type Gh = (args: readonly string[], input?: string) => Promise<string>;

export class GhError extends Error {
  override readonly name = 'GhError';
  /** gh is missing or has no login, so trying again will not help. */
  readonly needsSetUp: boolean;

  constructor(message: string, {needsSetUp = false} = {}) {
    super(redactUrls(message));
    this.needsSetUp = needsSetUp;
  }
}

/** The one door to gh, or to the wrapper that this environment names for the project. */
export function ghFor(project: string, environment: Environment): Gh {
  const passed = Object.entries(environment).filter(([name]) => !DISPLAY_VARIABLES.test(name));
  const variables = {...Object.fromEntries(passed), ...UNATTENDED};
  const override = [`${OVERRIDE}_${project.toUpperCase().replace(/\W/g, '_')}`, OVERRIDE].find((name) =>
    environment[name]?.trim(),
  );

  return async (args, input = '') => {
    const [program, ...leading] = override ? wrapper(environment[override] ?? '') : installedGh(environment);
    const result = await run(program, [...leading, ...args], variables, input);
    if (!result.failed) return result.stdout;

    const said = result.stderr.trim().slice(-2000);
    if (result.exitCode === LOGGED_OUT || said.includes('HTTP 401')) {
      throw new GhError(`gh is not logged in: run \`gh auth login\`. It said: ${said}`, {needsSetUp: true});
    }
    if (result.code !== undefined || CANNOT_RUN.includes(result.exitCode ?? 0)) {
      throw new GhError(`${override ?? 'gh'} cannot be run: ${said || result.code}`, {needsSetUp: true});
    }
    const ending = result.signal ? 'did not finish in time' : `exited with status ${result.exitCode}`;
    const cause = result.isMaxBuffer ? 'printed too much' : said || ending;
    throw new GhError(`gh ${args.slice(0, 2).join(' ')}: ${cause}`);
  };
}

/** An override is a program's path, or shell text. Either way gh's arguments follow it, and are never read as shell. */
function wrapper(command: string): [string, ...string[]] {
  const isPath = command.startsWith('/') && lookUp(command)?.isFile();
  return isPath ? [command] : ['/bin/sh', '-c', `${command.trim()} "$@"`, 'sh'];
}

function installedGh(environment: Environment): [string] {
  const program = findProgram('gh', environment);
  if (program) return [program];
  throw new GhError(`Pull requests need gh, which is not on the agent's PATH: install it and run \`gh auth login\``, {
    needsSetUp: true,
  });
}

async function run(program: string, args: readonly string[], env: Environment, input: string) {
  // gh runs git in its working folder, where an agent's repository could name helpers.
  const child = execa(program, args, {
    cwd: '/',
    env,
    extendEnv: false,
    input,
    maxBuffer: MAX_OUTPUT_BYTES,
    detached: true,
    reject: false,
  });
  // The whole group is ended, since a wrapper's children would hold its output open.
  const deadline = setTimeout(() => killGroup(child.pid), DEADLINE_MS);
  try {
    const result = await child;
    return {...result, stderr: result.stderr ?? ''};
  } finally {
    clearTimeout(deadline);
  }
}
