import type {Input} from '../../daemon-client/catalog/index.ts';
import {agentTypes, type AgentType} from '../../daemon-client/records/agent.ts';
import type {Card} from '../../daemon-client/records/bead.ts';
import {checkoutTypes} from '../../daemon-client/records/checkout.ts';
import {LOCAL_COMPUTE} from '../../daemon-client/records/compute.ts';
import {fieldWith, valueOf, type TextField} from '../input/text-field.ts';
import {fleetStore} from '../stores/fleet.ts';
import type {SpawnOptions} from '../stores/spawn-options.ts';

const MAX_COUNT = 20;
/** The daemon then chooses, by the project and the profile. */
const USUAL_CHECKOUT = 'default';
/** No node can have this name. */
const ANY_NODE = 'the best one';

export type FieldName =
  | 'goal'
  | 'type'
  | 'command'
  | 'model'
  | 'profile'
  | 'project'
  | 'node'
  | 'compute'
  | 'base'
  | 'count'
  | 'name'
  | 'checkout'
  | 'pr'
  | 'orchestrate'
  | 'versus';

/** What the operator has entered. An empty field means the default. */
export type Draft = Record<FieldName, TextField>;

export interface FormField {
  name: FieldName;
  /** What an empty field stands for. */
  placeholder: string;
  /** A field with choices is changed with the arrows, not typed in. */
  choices?: readonly string[];
}

/** One step left of the first is `command`. */
const TYPES = [...agentTypes.filter((type) => type !== 'command'), 'command'];
const PULL: FormField = {name: 'pr', placeholder: 'the number of the pull request'};
const ORCHESTRATE: FormField = {name: 'orchestrate', placeholder: 'off', choices: ['off', 'on']};
const VERSUS: FormField = {name: 'versus', placeholder: 'rivals to compare it with, such as codex, pi:MODEL'};

export function emptyDraft(): Draft {
  const empty = fieldWith();
  return {
    goal: empty,
    type: empty,
    command: empty,
    model: empty,
    profile: empty,
    project: empty,
    node: empty,
    compute: empty,
    base: empty,
    count: empty,
    name: empty,
    checkout: empty,
    pr: empty,
    orchestrate: empty,
    versus: empty,
  };
}

/** The fields that the form shows, in order. A bead has one agent, in its own project. */
export function formFields(draft: Draft, options: SpawnOptions | undefined, bead?: Card): FormField[] {
  const fields = usualFields(draft, options);
  if (!bead) return fields;
  const others = fields.filter(
    ({name}) => !['goal', 'project', 'node', 'compute', 'count', 'orchestrate', 'versus'].includes(name),
  );
  return [{name: 'goal', placeholder: `the bead: ${bead.title}`}, ...others];
}

function usualFields(draft: Draft, options: SpawnOptions | undefined): FormField[] {
  const isCommand = (valueOf(draft.type) || options?.type) === 'command';
  const isPull = valueOf(draft.checkout) === 'pr_branch';
  const projects = fleetStore.getState().projects.map(({name}) => name);
  const nodes = fleetStore.getState().cluster?.nodes.map(({name}) => name);
  const computes = [LOCAL_COMPUTE, ...(options?.providers ?? [])];
  return [
    {name: 'goal', placeholder: 'What should the agent do?'},
    {name: 'type', placeholder: options?.type ?? '', choices: TYPES},
    isCommand
      ? {name: 'command', placeholder: valueOf(draft.type) ? 'shell text to run' : "the profile's"}
      : {name: 'model', placeholder: 'the default'},
    {name: 'profile', placeholder: options?.profile ?? '', choices: options?.profiles ?? []},
    {name: 'project', placeholder: options?.project ?? '', choices: projects},
    ...(nodes ? [{name: 'node', placeholder: ANY_NODE, choices: [ANY_NODE, ...nodes]} as const] : []),
    ...(computes.length > 1 ? [{name: 'compute', placeholder: LOCAL_COMPUTE, choices: computes} as const] : []),
    ...(isPull ? [] : [{name: 'base', placeholder: options?.base ?? 'the branch to start from'} as const]),
    {name: 'count', placeholder: '1'},
    {name: 'name', placeholder: 'the first words of the goal'},
    {name: 'checkout', placeholder: USUAL_CHECKOUT, choices: [USUAL_CHECKOUT, ...checkoutTypes]},
    ...(isPull ? [PULL] : []),
    ORCHESTRATE,
    ...(isPull || isCommand ? [] : [VERSUS]),
  ];
}

export type SpawnOrders = {orders: Input<'agent.new'>[]} | {rivals: Input<'compare.start'>};

/** One order for each agent or one for all rivals, or else the field that is wrong. */
export function ordersOf(
  draft: Draft,
  options: SpawnOptions | undefined,
  bead?: Card,
): SpawnOrders | {wrong: FieldName; why: string} {
  const text = (name: FieldName) => valueOf(draft[name]).trim() || undefined;
  const amount = bead ? 1 : Number(text('count') ?? 1);
  const type = text('type') as AgentType | undefined;
  if (!Number.isInteger(amount) || amount < 1 || amount > MAX_COUNT) {
    return {wrong: 'count', why: `The count must be a whole number from 1 to ${MAX_COUNT}.`};
  }
  // A profile may bring the command.
  if (!text('profile')) {
    if (type === 'command' && !text('command')) return {wrong: 'command', why: 'Type the command to run.'};
    if (type !== 'command' && !text('goal') && !bead) return {wrong: 'goal', why: 'Type a goal.'};
  }

  const checkout = checkoutTypes.find((one) => one === text('checkout'));
  const pr = Number(/^#?(\d+)$/.exec(text('pr') ?? '')?.[1]);
  if (checkout === 'pr_branch' && !pr) return {wrong: 'pr', why: 'Type the number of the pull request.'};

  const [name, versus, ownType] = [text('name'), text('versus'), type ?? options?.type];
  const node = bead || !fleetStore.getState().cluster || text('node') === ANY_NODE ? undefined : text('node');
  const compute = bead ? undefined : options?.providers?.find((provider) => provider === text('compute'));
  const orchestrate = !bead && text('orchestrate') === 'on';
  if (versus && !bead && ownType !== 'command' && checkout !== 'pr_branch') {
    const goal = text('goal');
    if (!goal) return {wrong: 'goal', why: 'Type a goal.'};
    if (amount > 1) return {wrong: 'count', why: 'With rivals, the count is 1. A type may be named twice.'};
    if (node) return {wrong: 'node', why: 'Rivals run on this node.'};
    if (compute) return {wrong: 'compute', why: 'Rivals run on this node.'};
    if (orchestrate) return {wrong: 'orchestrate', why: 'An orchestrator has no rivals.'};
    const types = [[ownType, text('model')].filter(Boolean).join(':'), versus];
    return {rivals: {goal, type: types, name, profile: text('profile'), base: text('base'), checkout_type: checkout}};
  }

  const order = {
    type,
    goal: text('goal'),
    profile: text('profile'),
    checkout_type: checkout,
    ...(orchestrate && {orchestrate}),
    ...(node && {node}),
    ...(compute && {compute}),
    ...(bead && {bead: bead.id, project: bead.project}),
    ...(checkout === 'pr_branch' ? {pr} : {base: text('base')}),
    ...(ownType === 'command' ? {command: text('command')} : {model: text('model')}),
  };
  const nameAt = (index: number) => (name && amount > 1 ? `${name}-${index + 1}` : name);
  return {orders: Array.from({length: amount}, (_, index) => ({...order, name: nameAt(index)}))};
}
