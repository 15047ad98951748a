import {errorBody, isRefusal, messageOf} from '../../../../daemon-client/errors.ts';
import {printable} from '../../../../daemon-client/text.ts';
import type {Context, Pi} from '../api.ts';
import type {Reporter} from '../reporter.ts';
import {Family, type Guest} from './family.ts';
import {showHerd} from './herd-menu.ts';
import {MissionCommands} from './mission-commands.ts';
import {paneOpener} from './open-pane.ts';
import {addHerdGuidance, addMissionContext} from './prompts.ts';
import {TaskCard} from './task-card.ts';
import {addHerdTools, addOrchestratorTools} from './tools.ts';

/** Esc by itself, and as the kitty protocol and xterm's modifyOtherKeys send it. */
const ESCAPE = /^\x1b(\[27(;1(:1)?)?u|\[27;1;27~)?$/;

interface Needs {
  /** The variables that say which agent this is. */
  identity: NodeJS.ProcessEnv;
  reporter: Reporter;
  guest?: Guest;
}

interface Command {
  description: string;
  run: (context: Context) => Promise<void>;
  keys?: string;
  /** It draws a panel. */
  needsTerminal?: true;
}

/** Adds children and orchestrator mode: their tools, commands and prompts, and the task card. */
export function addDelegation(pi: Pi, {identity, reporter, guest}: Needs): void {
  const {
    CACO_CHILD: isChild,
    CACO_PROFILE_NO_HERD: lacksHerd,
    PI_AGI_DISABLE: disable,
    PI_AGI_ROLE: role,
  } = process.env;
  const mayOrchestrate = !isChild && disable !== '1' && role !== 'off' && role !== 'worker';
  const family = new Family(identity, guest);
  const card = new TaskCard(family);
  const mission = new MissionCommands(family);

  async function perform(name: string, {run, needsTerminal}: Omit<Command, 'description'>, context: Context) {
    try {
      if (needsTerminal && context.mode !== 'tui')
        throw new Error(`/${name} needs a pane. The cockpit shows the same.`);
      await family.arrive(context, {orchestrate: name.startsWith('agi')});
      await reporter.unreported(() => run(context));
    } catch (error) {
      const text = isRefusal(error) ? `${error.message}. ${errorBody(error).guidance}` : messageOf(error);
      context.ui.notify(printable(text), 'error');
    }
  }

  const openPane = paneOpener(family, guest, identity);
  const stop: Command = {description: 'Interrupt the entire AGI run', run: (context) => mission.stopRun(context)};
  const commands: Record<string, Command> = {
    herdr: {
      description: 'List the subagents, and open a pane or a report',
      needsTerminal: true,
      run: (context) => showHerd(context, {family, card, openPane}),
    },
    ...(mayOrchestrate && {...missionCommands(mission), 'agi-stop': stop}),
  };
  for (const [name, command] of Object.entries(commands)) {
    const {description, keys} = command;
    pi.registerCommand(name, {description, handler: (_args, context) => perform(name, command, context)});
    if (keys) pi.registerShortcut(keys, {description, handler: (context) => perform(name, command, context)});
  }

  /** Caco repeats the flag at each launch, and that must not undo `/agi` or a stop. */
  async function obeyFlag(context: Context): Promise<void> {
    if (guest ? !family.isInMode : !family.mission) await mission.switchMode(context, true);
  }

  pi.on('session_start', async ({reason}, context) => {
    const isAsked = mayOrchestrate && reason === 'startup' && pi.getFlag('agi') === true;
    if (isAsked) await perform('agi', {run: obeyFlag}, context);
    else if (guest?.hasJoinedBefore(context)) await perform('herdr', {run: () => Promise.resolve()}, context);
    else await family.look(context);
  });
  // A command in the model's shell may have started a child.
  pi.on('agent_settled', (_event, context) => void family.look(context));
  pi.on('session_shutdown', () => family.close());

  if (!isChild && !lacksHerd) {
    addHerdTools(pi, family);
    addHerdGuidance(pi);
  }
  if (!mayOrchestrate) return;
  pi.registerFlag('agi', {description: 'Start as an orchestrator', type: 'boolean'});
  addOrchestratorTools(pi, family);
  addMissionContext(pi, family, identity);
  followStops(pi, family, card, (context) => void perform('agi-stop', stop, context));
}

function missionCommands(mission: MissionCommands): Record<string, Command> {
  return {
    agi: {description: 'Switch orchestrator mode', keys: 'ctrl+alt+g', run: (context) => mission.switchMode(context)},
    'agi-status': {
      description: "Show the mode, and the mission's files",
      run: (context) => mission.showStatus(context),
    },
    'agi-goal': {description: 'Edit the goal', run: (context) => mission.edit(context, 'goal')},
    'agi-memory': {description: 'Edit the index of the memory', run: (context) => mission.edit(context, 'memory')},
    'agi-workers': {
      description: 'Watch the workers and their traces',
      keys: 'ctrl+alt+w',
      needsTerminal: true,
      run: (context) => mission.inspectWorkers(context),
    },
  };
}

/** Esc in the editor asks whether to stop a run that is under way, and a stop from anywhere ends the turn. */
function followStops(pi: Pi, family: Family, card: TaskCard, askToStop: (context: Context) => void): void {
  pi.on('session_start', (_event, context) => {
    if (context.mode !== 'tui') return;
    context.ui.onTerminalInput((bytes) => {
      if (!ESCAPE.test(bytes)) return undefined;
      const {status, worker, wait} = {...family.mission};
      const isUnderWay = status === 'on' && Boolean(worker ?? wait ?? !context.isIdle());
      const isInEditor = card.screen?.getFocusedComponent?.()?.isShowingAutocomplete?.() === false;
      if (!isUnderWay || !isInEditor) return undefined;
      askToStop(context);
      return {consume: true};
    });
  });
  pi.on('agent_start', (_event, context) => family.isInMode && void family.look(context));
  family.on('seen', (context, before) => {
    if (before?.status === 'on' && family.mission?.status === 'stopped' && !context.isIdle()) context.abort();
  });
}
