import {createStore} from 'zustand/vanilla';
import type {Bead} from '../../daemon-client/records/bead.ts';
import {choiceAfter} from '../input/choice-field.ts';
import {nameOf, type Typed} from '../input/input.ts';
import {changeLine, edit, fieldWith, valueOf, type TextField} from '../input/text-field.ts';
import {explain, notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {closeDialog, isAtRest, uiStore} from '../stores/ui.ts';
import {changesOf, creationOf, draftOf, PRIORITIES, type BeadDraft, type BeadField} from './bead-draft.ts';
import {revealBead} from './cursor.ts';
import {boardStore, selectorOf} from './store.ts';

interface BeadForm {
  /** The one that is edited. Without it, the form makes a new one. */
  bead: Bead | undefined;
  draft: BeadDraft;
  active: BeadField;
  error: string | undefined;
}

export interface FieldShape {
  name: BeadField;
  placeholder: string;
  /** A field with choices is changed with the arrows, not typed in. */
  choices?: readonly string[];
}

/** The draft of a new bead outlasts Esc and a refusal. */
export const beadFormStore = createStore<BeadForm>(() => ({
  bead: undefined,
  draft: draftOf(),
  active: 'title',
  error: undefined,
}));

export function beadFields(): FieldShape[] {
  const {board, queues} = boardStore.getState();
  const starts = queues.flatMap(({name, kind}) => (kind === 'work' ? name : []));
  const queue: FieldShape = {name: 'queue', placeholder: board?.default_queue ?? '', choices: starts};
  return [
    {name: 'title', placeholder: 'What is to be done?'},
    {name: 'description', placeholder: 'all that an agent needs to know'},
    {name: 'priority', placeholder: '', choices: PRIORITIES},
    ...(beadFormStore.getState().bead ? [] : [queue]),
    {name: 'labels', placeholder: 'with commas between them'},
    {name: 'waits for', placeholder: 'the IDs of beads that must close first'},
  ];
}

export function openBeadForm(bead?: Bead): void {
  const before = beadFormStore.getState();
  const draft = bead || before.bead ? draftOf(bead) : before.draft;
  show({bead, draft, active: 'title', error: undefined});
}

function show(form: BeadForm): void {
  beadFormStore.setState(form);
  uiStore.setState({dialog: {kind: 'bead', press}});
}

function press(input: Typed): void {
  const {draft, active} = beadFormStore.getState();
  const fields = beadFields();
  const index = fields.findIndex(({name}) => name === active);
  const [field, key] = [fields[index], nameOf(input)];
  const step = {tab: 1, down: 1, 'shift+tab': -1, up: -1}[key];
  const onOtherLine = step && !key.endsWith('tab') ? changeLine(draft[active], step) : draft[active];

  if (key === 'esc' || key === 'ctrl+c') closeDialog();
  else if (key === 'enter') submit();
  else if (onOtherLine !== draft[active]) change(active, onOtherLine);
  else if (step) beadFormStore.setState({active: fields.at((index + step) % fields.length)?.name});
  else if (field?.choices) pressOnChoice(field, key);
  else change(active, edit(draft[active], input, {multiline: active === 'description'}));
}

function pressOnChoice({name, placeholder, choices = []}: FieldShape, key: string): void {
  const choice = choiceAfter(key, choices, valueOf(beadFormStore.getState().draft[name]) || placeholder);
  if (choice !== undefined) change(name, fieldWith(choice));
}

function change(name: BeadField, field: TextField): void {
  beadFormStore.setState(({draft}) => ({draft: {...draft, [name]: field}, error: undefined}));
}

function submit(): void {
  const form = beadFormStore.getState();
  if (!valueOf(form.draft.title).trim()) return beadFormStore.setState({active: 'title', error: 'Type a title.'});

  const blank = beadFormStore.getInitialState();
  beadFormStore.setState(blank);
  closeDialog();
  save(form).catch((error: unknown) => {
    if (isAtRest()) return show({...form, error: explain(error)});
    if (!form.bead && beadFormStore.getState().draft === blank.draft) beadFormStore.setState({draft: form.draft});
    notify(`The bead was not saved. ${explain(error)}`, 'error');
  });
}

async function save({bead, draft}: BeadForm): Promise<void> {
  const {daemon, cwd} = surroundings;
  if (bead) {
    await daemon.call('bd.update', {...selectorOf(bead), ...changesOf(draft, bead)});
    return notify(`${bead.id} is saved`);
  }
  const {board, project = board?.project} = boardStore.getState();
  const made = await daemon.call('bd.create', {...creationOf(draft), project, cwd});
  notify(`${made.id} is new in ${made.queue}`);
  if (uiStore.getState().view === 'board' && isAtRest()) revealBead(made);
}
