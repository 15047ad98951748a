import {createStore} from 'zustand/vanilla';
import type {Card} from '../../daemon-client/records/bead.ts';
import {reveal} from '../agents/selection.ts';
import {choiceAfter} from '../input/choice-field.ts';
import {nameOf, type Typed} from '../input/input.ts';
import {edit, fieldWith, valueOf, type TextField} from '../input/text-field.ts';
import {whenKnown} from '../stores/fleet.ts';
import {terminalSize} from '../pane/preview.ts';
import {layoutOf} from '../stores/layout.ts';
import {explain, inBackground, notify, withdrawNews} from '../stores/notice.ts';
import {agentEnvironment, loadOptions, optionsStore} from '../stores/spawn-options.ts';
import {surroundings} from '../stores/surroundings.ts';
import {closeDialog, isAtRest, uiStore} from '../stores/ui.ts';
import {
  emptyDraft,
  formFields,
  ordersOf,
  type Draft,
  type FieldName,
  type FormField,
  type SpawnOrders,
} from './spawn-draft.ts';

interface SpawnForm {
  draft: Draft;
  active: FieldName;
  error: string | undefined;
  /** The bead that the agent is to claim. */
  bead: Card | undefined;
}

/** The draft outlasts Esc and a refusal, so no typed goal is lost. */
export const spawnStore = createStore<SpawnForm>(() => ({
  draft: emptyDraft(),
  active: 'goal',
  error: undefined,
  bead: undefined,
}));

/** Goals that were sent, oldest first. Up recalls them. */
const sentGoals: string[] = [];

export function openSpawnForm(bead?: Card): void {
  // What was typed for another purpose, or another project, must not become a bead's.
  if (bead?.id !== spawnStore.getState().bead?.id) {
    spawnStore.setState(({draft: {type}}) => ({draft: {...emptyDraft(), type}, error: undefined}));
  }
  spawnStore.setState({active: 'goal', bead});
  uiStore.setState({dialog: {kind: 'spawn', press}});
  // The branch that is checked out may have changed.
  reloadOptions();
}

/** While the daemon is away, the old options will do. */
function reloadOptions(): void {
  const {draft, bead} = spawnStore.getState();
  optionsStore.setState({profile: valueOf(draft.profile) || undefined});
  loadOptions(bead?.project).catch(() => undefined);
}

function press(input: Typed): void {
  const {draft, active, bead} = spawnStore.getState();
  const fields = formFields(draft, optionsStore.getState().options, bead);
  const index = fields.findIndex(({name}) => name === active);
  const field = fields[index];
  const key = nameOf(input);
  const moveBy = (step: number) => spawnStore.setState({active: fields.at((index + step) % fields.length)?.name});

  if (key === 'esc' || key === 'ctrl+c') closeDialog();
  else if (key === 'enter') submit();
  else if (key === 'up' && active === 'goal') recallGoal(valueOf(draft.goal));
  else if (key === 'tab' || key === 'down') moveBy(1);
  else if (key === 'shift+tab' || key === 'up') moveBy(-1);
  else if (field?.choices) pressOnChoice(field, key);
  else change(active, edit(draft[active], input, {multiline: active === 'goal'}));
}

function pressOnChoice({name, placeholder, choices = []}: FormField, key: string): void {
  const choice = choiceAfter(key, choices, valueOf(spawnStore.getState().draft[name]) || placeholder);
  if (choice === undefined) return;

  change(name, fieldWith(choice));
  if (name === 'project') inBackground(loadOptions(choice));
  if (name === 'profile') reloadOptions();
}

function recallGoal(current: string): void {
  const earlier = current === '' ? sentGoals.at(-1) : sentGoals[sentGoals.indexOf(current) - 1];
  if (earlier) change('goal', fieldWith(earlier));
}

function change(name: FieldName, field: TextField): void {
  spawnStore.setState(({draft}) => ({draft: {...draft, [name]: field}, error: undefined}));
}

function submit(): void {
  const {draft, bead} = spawnStore.getState();
  const checked = ordersOf(draft, optionsStore.getState().options, bead);
  if ('wrong' in checked) return spawnStore.setState({active: checked.wrong, error: checked.why});

  const goal = valueOf(draft.goal);
  if (goal && !sentGoals.includes(goal)) sentGoals.push(goal);
  const empty = fieldWith();
  const next = {...draft, goal: empty, name: empty, count: empty, orchestrate: empty, versus: empty};
  spawnStore.setState({draft: next, error: undefined});
  closeDialog();
  notify('Starting…');
  let started = 0;
  start(checked, () => (started += 1)).catch((error: unknown) => {
    const isUntouched = spawnStore.getState().draft === next;
    const left = started > 0 && {count: fieldWith(String(Number(valueOf(draft.count)) - started))};
    const why = `${left ? `${started} started. ` : ''}${explain(error)}`;
    if (isUntouched) spawnStore.setState({draft: {...draft, ...left}, error: why});
    if (isUntouched && isAtRest()) openSpawnForm(bead);
    else notify(left ? `Only ${why}` : `The agent was not started. ${why}`, 'error');
  });
}

async function start(wanted: SpawnOrders, onStarted: () => void): Promise<void> {
  const {daemon, cwd} = surroundings;
  const pane = terminalSize(layoutOf({size: uiStore.getState().size, focus: 'list', attached: false}).pane, false);
  const size = {columns: Math.min(1000, pane.width), rows: Math.min(1000, pane.height)};
  const shared = {...size, cwd, project: optionsStore.getState().project, environment: agentEnvironment()};

  if ('rivals' in wanted) {
    const [first] = await daemon.call('compare.start', {...wanted.rivals, ...shared}).finally(withdrawNews);
    return first && showPaneOf(first);
  }
  for (const order of wanted.orders) {
    const agent = await daemon.call('agent.new', {...shared, ...order, async: true}).finally(withdrawNews);
    onStarted();
    // The board shows how a bead's agent is doing.
    if (order.bead) notify(`${agent.name} now holds ${order.bead}`);
    else showPaneOf(agent);
  }
}

function showPaneOf({id}: {id: string}): void {
  whenKnown(id, () => {
    if (!isAtRest()) return;
    uiStore.setState({tab: 'pane'});
    reveal(id);
  });
}
