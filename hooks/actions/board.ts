import type {Agent} from '../../daemon-client/records/agent.ts';
import type {Card} from '../../daemon-client/records/bead.ts';
import {reveal, select, selectedAgent} from '../agents/selection.ts';
import {beadContent} from '../board/bead-document.ts';
import {openBeadForm} from '../board/bead-form.ts';
import {askToRelease, chooseAssignee} from '../board/claim-dialogs.ts';
import {moveAcross, revealBead, showProject} from '../board/cursor.ts';
import {asLine} from '../board/look.ts';
import {askToClose, chooseMove} from '../board/move-dialogs.ts';
import {chooseNote} from '../board/note-dialogs.ts';
import {offer, withDetail} from '../board/asking.ts';
import {askToLaunch, askWhyIdle, writeToRole} from '../board/role-dialogs.ts';
import {agentOfCard, boardStore, selectedCard} from '../board/store.ts';
import {openSheet} from '../dialogs/sheet.ts';
import {revealDiff} from '../review/visit.ts';
import {agentById, fleetStore} from '../stores/fleet.ts';
import {uiStore} from '../stores/ui.ts';
import type {Action} from './action.ts';
import {onSelected} from './visiting.ts';

const SHEET_WIDTH = 110;

type Parts = Pick<Action, 'place' | 'whyNot' | 'run'>;

/** `whyNot` gives the rest of a sentence that starts with the bead's ID. */
function onBead(run: (card: Card) => void | Promise<void>, whyNot?: (card: Card) => string | undefined): Parts {
  return {
    place: 'board',
    whyNot() {
      const card = selectedCard();
      const why = card && whyNot?.(card);
      return card ? why && `${card.id} ${why}` : 'No bead is selected';
    },
    run() {
      const card = selectedCard();
      return card && run(card);
    },
  };
}

function onAgent(find: (card: Card) => Agent | undefined, go: (id: string) => void, lack: string): Parts {
  return onBead(
    (card) => go(find(card)?.id ?? ''),
    (card) => (find(card) ? undefined : lack),
  );
}

function onRoles(run: () => void): Parts {
  const lack = 'The project has no roles. `caco team init` writes a team.';
  function whyNot() {
    const {roles, rolesProblem} = boardStore.getState();
    return roles.length > 0 ? undefined : (rolesProblem ?? lack);
  }
  return {place: 'board', whyNot, run};
}

const unlessClosed = ({status}: Card) => (status === 'closed' ? 'is closed' : undefined);
const authorOf = (card: Card) => agentById(card.agent_id ?? undefined) ?? agentOfCard(card);
const awaitingApproval = (card: Card) => [authorOf(card)].find((one) => one?.landing?.status === 'awaiting_approval');

/** The Landing view opens on the selected agent's landing. */
function showLandingOf(id: string): void {
  select(id);
  uiStore.setState({view: 'landing'});
}

function showInFull(card: Card): void | Promise<void> {
  const title = `${card.id} ${asLine(card.title)}`;
  return withDetail(title, card, (bead) => openSheet(title, beadContent(bead), SHEET_WIDTH));
}

function chooseProject(): void {
  const names = fleetStore.getState().projects.map(({name}) => name);
  const options = names.map((name) => ({name, run: () => showProject(name)}));
  offer('Show the board of', options, {index: names.indexOf(boardStore.getState().board?.project ?? '')});
}

export const boardActions: Action[] = [
  {
    id: 'previous_column',
    keys: ['h', 'left', 'shift+tab'],
    summary: 'Go to the column on the left',
    place: 'board',
    isMotion: true,
    run: () => moveAcross(-1),
  },
  {
    id: 'next_column',
    keys: ['l', 'right', 'tab'],
    summary: 'Go to the column on the right',
    place: 'board',
    isMotion: true,
    run: () => moveAcross(1),
  },
  {
    id: 'new_bead',
    keys: ['n'],
    summary: 'Write down a new bead',
    label: 'new',
    place: 'board',
    whyNot: () => (boardStore.getState().board ? undefined : boardStore.getState().failure),
    run: () => openBeadForm(),
  },
  {
    id: 'edit_bead',
    keys: ['e'],
    summary: 'Edit the bead',
    label: 'edit',
    ...onBead((card) => withDetail(`Edit ${card.id}`, card, openBeadForm)),
  },
  {id: 'move_bead', keys: ['m'], summary: 'Move the bead to another queue', label: 'move', ...onBead(chooseMove)},
  {id: 'note_bead', keys: ['c'], summary: 'Add a remark, plan, test or approval', label: 'note', ...onBead(chooseNote)},
  {
    id: 'assign_bead',
    keys: ['a'],
    summary: 'Give the bead to an agent, or a new one',
    label: 'assign',
    ...onBead(chooseAssignee, unlessClosed),
  },
  {
    id: 'release_bead',
    keys: ['u'],
    summary: 'Release the bead from its holder',
    label: 'release',
    ...onBead(askToRelease, (card) => unlessClosed(card) ?? (card.assignee ? undefined : 'is held by nobody')),
  },
  {id: 'close_bead', keys: ['x'], summary: 'Close the bead', label: 'close', ...onBead(askToClose, unlessClosed)},
  {id: 'read_bead', keys: ['+'], summary: 'Show the bead in full', label: 'in full', ...onBead(showInFull)},
  {
    id: 'bead_agent',
    keys: ['enter'],
    summary: "Go to the bead's agent",
    label: 'agent',
    ...onAgent(agentOfCard, reveal, 'has no agent'),
  },
  {
    id: 'bead_diff',
    keys: ['d'],
    summary: "Show the diff of the bead's work",
    label: 'diff',
    ...onAgent(authorOf, revealDiff, 'has no work yet'),
  },
  {
    id: 'bead_landing',
    keys: ['y'],
    summary: "Go to the bead's landing, to approve it",
    label: 'to approval',
    ...onAgent(awaitingApproval, showLandingOf, 'has no landing that waits for approval'),
  },
  {id: 'launch_roles', keys: ['L'], summary: 'Launch the roles', label: 'launch', ...onRoles(askToLaunch)},
  {id: 'message_role', keys: ['s'], summary: 'Send a message to a role', label: 'send', ...onRoles(writeToRole)},
  {id: 'why_idle', keys: ['i'], summary: 'Ask why a role is idle', label: 'why idle', ...onRoles(askWhyIdle)},
  {
    id: 'board_project',
    keys: ['p'],
    summary: "Show another project's board",
    label: 'project',
    place: 'board',
    whyNot: () => (fleetStore.getState().projects.length > 1 ? undefined : 'There is no other project'),
    run: chooseProject,
  },
];

const beadOf = (agent: Agent | undefined) => agent?.beads[0] ?? agent?.bead ?? undefined;

export const agentBeadAction: Action = {
  id: 'agent_bead',
  keys: ['b'],
  summary: "Go to the agent's bead",
  label: () => beadOf(selectedAgent()) && 'bead',
  ...onSelected(
    (agent) => revealBead({id: beadOf(agent) ?? '', project: agent.project}),
    (agent) => (beadOf(agent) ? undefined : 'has no bead'),
  ),
};
