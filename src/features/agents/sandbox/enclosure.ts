import {mkdirSync, realpathSync, rmSync} from 'node:fs';
import {basename, dirname, join, resolve} from 'node:path';
import {shortRoute} from '../../../../daemon-client/locations.ts';
import {UNSENT_PROMPTS} from '../../../../daemon-client/prompt-origin.ts';
import type {Config} from '../../../platform/config/schema.ts';
import {configText} from '../../../platform/git/config-text.ts';
import {askGit} from '../../../platform/git/git.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {cacoCommand, piExtensionPath} from '../../../platform/installation.ts';
import {cliOf, runtimes} from '../../../platform/runtimes/index.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import {homeFolder} from '../../../platform/runtimes/transcripts.ts';
import {sandboxCommand, type View} from '../../../platform/sandbox/bubblewrap.ts';
import {installed, withDependencies} from '../../../platform/sandbox/installed.ts';
import {SHARED_FILES, sharedFolder, startSharing} from '../../../platform/sandbox/shared-files.ts';
import {copySignIn, ELSEWHERE} from '../../../platform/sandbox/sign-in.ts';
import {adapters} from '../../../platform/turns/adapters/index.ts';
import {turnFiles} from '../../../platform/turns/turn-files.ts';
import type {AgentFiles, RunFiles} from '../agent-files.ts';
import type {CheckoutTerms} from '../checkout-terms.ts';
import {cacoShim} from '../environment.ts';
import type {AgentRow} from '../rows.ts';

const USUAL_PROGRAMS = ['node', 'npm', 'npx', 'git'];

/** It runs inside, where a link that the agent has left in its home leads nowhere. A login that it has renewed stays. */
const FILL_HOME = 'command -p cp -R --update --preserve=timestamps -- "$0/." "$1" && shift && exec "$@"';

interface Occupant {
  agent: AgentRow;
  files: AgentFiles;
  run: RunFiles;
  terms: CheckoutTerms;
  /** As it would be with no sandbox. */
  environment: Environment;
  traitsFile: string | undefined;
}

/** A sandboxed agent has a home of its own, at the same path inside as outside, so the daemon finds its transcripts. */
export function withOwnHome(environment: Environment, files: AgentFiles): Environment {
  const kept = Object.entries(environment).filter(([name]) => !ELSEWHERE.includes(name));
  return {...Object.fromEntries(kept), HOME: files.home, TMPDIR: '/tmp'};
}

/** Gets the sandbox of one pane ready, and resolves to the start of a command line that runs the rest in it. */
export async function enclose(stateFolder: string, config: Config, occupant: Occupant): Promise<string[]> {
  const {agent, files, run, environment} = occupant;
  const signIn = join(files.folder, 'sign-in');
  rmSync(signIn, {recursive: true, force: true});
  writeFile(join(signIn, '.gitconfig'), await gitIdentity());
  copySignIn(agent.driver ?? cliOf(agent.type), {checkout: files.checkout, environment}, signIn);
  startSharing(stateFolder);

  // The wrapper runs outside, so the files that it reads and writes in the run's folder stay out of the agent's hands.
  const inRun = [run.unsent, run.messages, join(run.folder, UNSENT_PROMPTS), dirname(turnFiles(run.folder).failure)];
  const own = [files.home, files.result, ...inRun];
  for (const folder of [...own, occupant.terms.folders.friends]) mkdirSync(folder, {recursive: true, mode: 0o700});
  const view = viewOf(stateFolder, config, occupant, {readable: [signIn, run.folder], writable: own});
  return [...sandboxCommand(view, environment), '/bin/sh', '-c', FILL_HOME, signIn, files.home];
}

function viewOf(
  stateFolder: string,
  config: Config,
  occupant: Occupant,
  own: Pick<View, 'readable' | 'writable'>,
): View {
  const {agent, files, terms, environment, traitsFile} = occupant;
  const [node, launcher] = cacoCommand;
  const {program} = agent.driver && agent.driver !== 'command' ? adapters[agent.driver] : runtimes[agent.type];
  const programs = installed([...USUAL_PROGRAMS, ...(program ? [program.name] : [])], environment);
  const home = homeFolder(environment);
  const granted = config.sandbox.readable.map((path) => resolve(path.replace(/^~(?=\/|$)/, () => home)));
  const [state, route] = [realpathSync(stateFolder), shortRoute(stateFolder)];

  return {
    readable: [
      ...[...own.readable, ...terms.folders.readable, ...programs.readable, ...granted],
      ...[node, withDependencies(dirname(dirname(launcher))), dirname(piExtensionPath)],
      ...[dirname(cacoShim(stateFolder)), sharedFolder(stateFolder), ...(traitsFile ? [traitsFile] : [])],
    ],
    writable: [...own.writable, ...terms.folders.writable, terms.folders.friends],
    hidden: [home, stateFolder, ...terms.folders.hidden],
    links: {
      ...programs.links,
      ...Object.fromEntries(SHARED_FILES.map((name) => [join(state, name), join(sharedFolder(state), name)])),
      // An observer's checkout is a link.
      [join(realpathSync(dirname(files.checkout)), basename(files.checkout))]: realpathSync(files.checkout),
      ...Object.fromEntries([stateFolder, route].filter((path) => path !== state).map((path) => [path, state])),
    },
    privateFolders: route === stateFolder ? [] : [dirname(route)],
    unset: ELSEWHERE,
  };
}

async function gitIdentity(): Promise<string> {
  const keys = ['user.name', 'user.email'];
  const values = await Promise.all(keys.map((key) => askGit(['config', '--get', key], {cwd: '/'})));
  return configText(keys.flatMap((key, index) => (values[index] ? [[key, values[index]] as const] : [])));
}
