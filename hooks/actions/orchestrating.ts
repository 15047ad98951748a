import type {Agent} from '../../daemon-client/records/agent.ts';
import {openChildrenOf} from '../agents/children.ts';
import {reveal, selectedAgent} from '../agents/selection.ts';
import {chooseFileToEdit} from '../delegation/editing.ts';
import {confirm} from '../dialogs/menu.ts';
import {agentById} from '../stores/fleet.ts';
import {notify, withdrawNews} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import type {Action} from './action.ts';
import {onSelected} from './visiting.ts';

/** The run that an agent belongs to is its own, or its parent's. */
function orchestratorOf(agent: Agent): Agent | undefined {
  return [agent, agentById(agent.parent ?? undefined)].find((one) => one?.mission);
}

const unlessInRun = (agent: Agent) => (orchestratorOf(agent) ? undefined : 'is not an orchestrator');

function showMission(agent: Agent): void {
  reveal((orchestratorOf(agent) ?? agent).id);
  uiStore.setState({tab: 'mission', zoomed: false, focus: 'list'});
}

function whyNotStop(agent: Agent): string | undefined {
  const orchestrator = orchestratorOf(agent);
  if (!orchestrator?.mission) return unlessInRun(agent);
  const {status, worker} = orchestrator.mission;
  if (status === 'on' || worker || openChildrenOf(orchestrator).length > 0) return undefined;
  return `${orchestrator === agent ? 'has' : 'is in'} a run that is already ${status}`;
}

function askToStop(agent: Agent): void {
  const orchestrator = orchestratorOf(agent) ?? agent;
  const worker = agentById(orchestrator.mission?.worker ?? undefined);
  const children = openChildrenOf(orchestrator).map(({name}) => name);
  const lines = [
    'Its turn is interrupted, and its sleep and its wakes are dropped.',
    ...(worker ? [`Its worker ${worker.name} is stopped.`] : []),
    ...(children.length > 0 ? [`Its children are closed: ${children.join(', ')}.`] : []),
    '',
    'All work is kept. Only your next message to it resumes the run.',
  ];
  confirm(`Stop the run of ${orchestrator.name}?`, lines, {label: 'Stop the run', run: () => stopRun(orchestrator)});
}

async function stopRun(orchestrator: Agent): Promise<void> {
  const {id, name} = orchestrator;
  const {daemon} = surroundings;
  notify('Stopping…');
  await daemon.call('agi.stop', {agent: id}).finally(withdrawNews);
  if (openChildrenOf(orchestrator).length > 0) await daemon.call('herd.close', {agent: id, all: true});
  notify(`The run of ${name} is stopped`);
}

async function switchMode({id, name, mission}: Agent): Promise<void> {
  const isOn = mission?.status === 'on';
  await surroundings.daemon.call(isOn ? 'agi.off' : 'agi.on', {agent: id});
  notify(`${name} ${isOn ? 'is no longer' : 'is'} an orchestrator`);
}

const switching = onSelected(switchMode, ({delegation}) =>
  delegation ? 'is a child, and cannot delegate' : undefined,
);

export const runActions: Action[] = [
  {
    id: 'mission',
    keys: ['p'],
    summary: 'Show the mission: goal, plan and memory',
    label: () => (uiStore.getState().tab === 'mission' || !selectedAgent()?.mission ? undefined : 'mission'),
    ...onSelected(showMission, unlessInRun),
  },
  {
    id: 'stop_run',
    keys: ['Z'],
    summary: "Stop the orchestrator's whole run",
    label: () => (selectedAgent()?.delegation?.policy === 'herd' ? undefined : 'stop run'),
    ...onSelected(askToStop, whyNotStop),
  },
  {id: 'orchestrate', keys: [], summary: 'Switch orchestrator mode on or off', ...switching},
];

export const missionActions: Action[] = [
  {
    id: 'edit_mission',
    keys: ['enter'],
    summary: 'Edit the goal, plan or memory',
    label: 'edit',
    place: 'mission',
    ...onSelected((agent) => chooseFileToEdit(agent, 'here')),
  },
  {
    id: 'mission_editor',
    keys: ['e'],
    summary: 'Edit one of them in $EDITOR',
    label: '$EDITOR',
    place: 'mission',
    ...onSelected((agent) => chooseFileToEdit(agent, 'editor')),
  },
  {
    id: 'switch_mission',
    keys: ['o'],
    summary: 'Switch the run on, or the mode off',
    label: () => (selectedAgent()?.mission?.status === 'on' ? 'switch off' : 'switch on'),
    place: 'mission',
    ...switching,
  },
];
