import {isRefusal} from '../../daemon-client/errors.ts';
import type {BeadDetail} from '../../daemon-client/records/bead.ts';
import {valueOf} from '../input/text-field.ts';
import {filterStore} from '../stores/filter.ts';
import {fleetStore} from '../stores/fleet.ts';
import {explain} from '../stores/notice.ts';
import {optionsStore} from '../stores/spawn-options.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import {message} from '../viewer/document.ts';
import {beadViewer} from '../viewer/viewer.ts';
import {columnsToShow, pageAround, settledCursor, withPinned} from './arrangement.ts';
import {beadContent} from './bead-document.ts';
import {cursorOn} from './cursor.ts';
import type {Reading} from './follow.ts';
import {boardStore, selectedCard} from './store.ts';

const LONGEST_SEARCH = 120;
const NO_BOARD = 'This daemon is older than the board. Press : and choose "Start or restart the daemon".';

const revision = () => fleetStore.getState().board?.revision;
const shownProject = () => boardStore.getState().board?.project;

/** An answer may take the cursor's page away, and with it the bead that the operator has moved to meanwhile. */
let attempt = 0;
let lastSearch = '';

function question() {
  const {project = optionsStore.getState().project, cursor} = boardStore.getState();
  const {offset, limit} = pageAround(cursor.index, uiStore.getState().size.height);
  const search = valueOf(filterStore.getState().board).trim().slice(0, LONGEST_SEARCH);
  return {project, search, limit, ...(offset > 0 && {queue: cursor.queue, offset})};
}

/** Outside every repository, the first project will do. */
async function askForBoard({project = shownProject(), ...page}: ReturnType<typeof question>) {
  const {reader, cwd} = surroundings;
  try {
    return await reader.call('bd.board', {...page, ...(project ? {project} : {cwd})});
  } catch (error) {
    const [first] = fleetStore.getState().projects;
    if (!first || !isRefusal(error, 'project_required')) throw error;
    return reader.call('bd.board', {...page, project: first.name});
  }
}

function askForBead(bead: string, project: string): Promise<BeadDetail | undefined> {
  return surroundings.reader.call('bd.show', {bead, project}).catch((error: unknown) => {
    boardStore.setState({unreadable: {id: bead, why: explain(error)}});
    return undefined;
  });
}

async function readBoard(): Promise<void> {
  const [asked, {id}] = [question(), boardStore.getState().cursor];
  const whole = await askForBoard(asked);
  let columns = columnsToShow(whole);
  const isOffPage = id !== undefined && !asked.search && !cursorOn(columns, id);
  const stray = isOffPage ? await askForBead(id, whole.project) : undefined;
  if (stray) columns = withPinned(columns, stray);

  const {cursor} = boardStore.getState();
  if (question().project !== asked.project) return;
  if (cursor.id !== undefined && cursor.id !== id && !cursorOn(columns, cursor.id)) return void (attempt += 1);
  const isSearch = asked.search !== lastSearch;
  lastSearch = asked.search;
  boardStore.setState({
    board: {...whole, columns},
    queues: whole.columns.map(({name, kind}) => ({name, kind})),
    cursor: settledCursor(columns, cursor, {isSearch}),
    failure: undefined,
  });
}

const board: Reading = {
  subject() {
    const {cursor} = boardStore.getState();
    const sought = cursor.queue === undefined ? cursor.id : undefined;
    return [revision(), question(), sought, attempt];
  },
  async read() {
    if (revision() === undefined) return boardStore.setState({failure: NO_BOARD});
    await readBoard().catch((error: unknown) => boardStore.setState({failure: explain(error)}));
  },
};

const detail: Reading = {
  // Nothing moves under a reader.
  subject: () =>
    uiStore.getState().focus === 'reader' && boardStore.getState().detail?.id === selectedCard()?.id
      ? undefined
      : [revision(), shownProject(), selectedCard()?.id],
  async read() {
    const card = selectedCard();
    const bead = card && (await askForBead(card.id, card.project));
    const before = boardStore.getState().detail;
    if (JSON.stringify(bead) === JSON.stringify(before)) return;
    if (bead && bead.id === before?.id) beadViewer.update(beadContent(bead));
    else beadViewer.open(bead ? beadContent(bead) : message(''), 'start');
    boardStore.setState({detail: bead, ...(bead && {unreadable: undefined})});
  },
};

/** What a role is doing changes with its agents, too. */
function statesOfRoles(): string[] {
  const agents = [...fleetStore.getState().agents.values()];
  return agents.flatMap(({role, state, state_since: since}) => (role ? `${role} ${state} ${since}` : []));
}

const roles: Reading = {
  subject: () => (shownProject() ? [revision(), shownProject(), statesOfRoles()] : undefined),
  async read() {
    const project = shownProject();
    const outcome = await surroundings.reader.call('role.list', {project}).then(
      (listed) => ({roles: listed, rolesProblem: undefined}),
      (error: unknown) => ({rolesProblem: explain(error)}),
    );
    if (project === shownProject()) boardStore.setState(outcome);
  },
};

const stand: Reading = {
  subject: () => (shownProject() ? [revision(), shownProject()] : undefined),
  async read() {
    const project = shownProject();
    const found = await surroundings.reader.call('stand.status', {project}).catch(() => undefined);
    if (!found || project !== shownProject()) return;
    const isUnused = found.state === 'free' && found.port === null && !found.last && found.queue.length === 0;
    boardStore.setState({stand: isUnused ? undefined : found});
  },
};

export const readings: readonly Reading[] = [board, detail, roles, stand];
