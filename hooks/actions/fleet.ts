import {setTimeout} from 'node:timers/promises';
import {startDaemon, stopDaemon} from '../../daemon-client/daemon-process.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {count} from '../../daemon-client/text.ts';
import {selectedAgent} from '../agents/selection.ts';
import {confirm} from '../dialogs/menu.ts';
import {openPrompt} from '../dialogs/prompt.ts';
import {fieldWith} from '../input/text-field.ts';
import {spawnStore} from '../dialogs/spawn-form.ts';
import {endVisit} from '../review/visit.ts';
import {fleetStore} from '../stores/fleet.ts';
import {notify} from '../stores/notice.ts';
import {loadOptions, optionsStore} from '../stores/spawn-options.ts';
import {surroundings} from '../stores/surroundings.ts';
import type {Action} from './action.ts';

/** How long a slow daemon may hold up leaving. */
const FAREWELL_MS = 500;

const currentProject = () => selectedAgent()?.project ?? optionsStore.getState().options?.project ?? undefined;

const withHome = (typed: string) => typed.replace(/^~(?=\/|$)/, () => surroundings.environment.HOME ?? '~');

async function addProject(typed: string): Promise<void> {
  const {daemon, cwd} = surroundings;
  notify(`Adding ${typed}…`);
  const {name} = await daemon.call('project.add', {repository: withHome(typed), cwd});
  spawnStore.setState(({draft}) => ({
    draft: {...draft, project: fieldWith(), profile: fieldWith(), base: fieldWith()},
  }));
  await loadOptions(name);
  notify(`New agents now start in ${name}`);
}

/** Of several projects whose repository is gone, the selected agent's comes first. */
async function askWhereMoved(): Promise<void> {
  const {daemon, cwd} = surroundings;
  const missing = (await daemon.call('project.list', {})).filter(({is_missing: isMissing}) => isMissing);
  const project = missing.find(({name}) => name === currentProject()) ?? missing[0];
  if (!project) return notify("Every project's repository is where it was");
  openPrompt(`Where is ${project.name} now?`, `it was at ${project.remote}`, async (typed) => {
    const {name, remote} = await daemon.call('project.move', {project: project.name, path: withHome(typed), cwd});
    await loadOptions(name);
    notify(`${name} is now at ${remote}`);
  });
}

function askToTrust(): void {
  const project = currentProject() ?? '';
  const lines = [
    "Commands in the repository's own Caco files will run as you, and agent CLIs will not ask about its folder.",
  ];
  confirm(`Trust ${project}?`, lines, {
    label: 'Trust',
    async run() {
      await surroundings.daemon.call('project.trust', {project});
      notify(`${project} is trusted`);
    },
  });
}

async function runDemo(): Promise<void> {
  const {cacoCommand, cwd, environment} = surroundings;
  const status = await surroundings.run({argv: [...cacoCommand, 'demo'], cwd, environment});
  if (status !== 0) notify('The demo failed. Run `caco demo` to see why.', 'error');
}

async function restartDaemon(): Promise<void> {
  const {stateFolder, cacoCommand} = surroundings;
  notify('Starting the daemon…');
  await stopDaemon(stateFolder);
  await startDaemon(stateFolder, cacoCommand);
  notify('The daemon has started');
}

function askToGoDown(): void {
  const live = [...fleetStore.getState().agents.values()].filter(({state, borrowed}) => !hasEnded(state) && !borrowed);
  const lines = [
    `${count(live.length, 'live agent')}, the tmux server and the daemon will stop. \`caco up\` resumes them.`,
  ];
  confirm('Stop everything?', lines, {
    label: 'Stop everything and quit',
    async run() {
      await surroundings.daemon.call('fleet.stop', {});
      await stopDaemon(surroundings.stateFolder);
      surroundings.quit();
    },
  });
}

async function comeUp(): Promise<void> {
  const {resumed, failed} = await surroundings.daemon.call('up', {});
  const sentences = [`Resumed ${count(resumed.length, 'agent')}`, ...failed.slice(0, 3).map(({reason}) => reason)];
  notify(sentences.join('. '), failed.length > 0 ? 'error' : 'news');
}

async function quit(): Promise<void> {
  const recording = endVisit();
  if (recording) await Promise.race([recording, setTimeout(FAREWELL_MS, undefined, {ref: false})]);
  surroundings.quit();
}

export const fleetActions: Action[] = [
  {
    id: 'add_project',
    keys: ['o'],
    summary: 'Open another repository',
    run: () => openPrompt('Another repository', 'a path or a git URL', addProject),
  },
  {
    id: 'trust_project',
    keys: [],
    summary: 'Trust the project',
    whyNot() {
      const project = fleetStore.getState().projects.find(({name}) => name === currentProject());
      if (!project) return 'There is no project yet';
      return project.trusted ? `${project.name} is already trusted` : undefined;
    },
    run: askToTrust,
  },
  {
    id: 'move_project',
    keys: [],
    summary: 'Say where a repository has moved',
    synonyms: 'move or rename a project',
    run: askWhereMoved,
  },
  {id: 'demo', keys: ['D'], summary: 'Try the demo', run: runDemo},
  {
    id: 'restart_daemon',
    keys: [],
    summary: 'Start or restart the daemon',
    whyNot: () =>
      fleetStore.getState().node?.config_error && fleetStore.getState().awaySince === undefined
        ? 'Correct config.yaml first: a new daemon would refuse it'
        : undefined,
    run: restartDaemon,
  },
  {id: 'fleet_up', keys: [], summary: 'Resume the agents that `down` stopped', run: comeUp},
  {id: 'fleet_down', keys: [], summary: 'Stop everything and quit, as `down` does', run: askToGoDown},
  {
    id: 'quit',
    keys: ['q', 'ctrl+c'],
    summary: 'Quit; agents keep running',
    label: 'quit',
    run: quit,
  },
];
