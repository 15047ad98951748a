import {isAbsolute, normalize, relative, resolve} from 'node:path';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {askGit} from '../../../platform/git/git.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {newId} from '../../agents/agent-table.ts';
import {savedEnvironment} from '../../agents/environment.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {isObserver} from '../../checkouts/git-folders.ts';
import {pullOf} from '../../checkouts/pull-checkout.ts';
import {bequeath} from '../../lineage/inheritance.ts';
import type {Below} from '../below.ts';
import {currentModel} from '../current-model.ts';
import {planChild} from '../store-child.ts';
import type {Audit} from './audit.ts';
import {ChildFiles} from './child-files.ts';
import {castOf, findDefinition, readDefinitions} from './definitions.ts';
import {taskGate} from './gates.ts';
import type {HerdTable} from './herd-table.ts';
import {contract} from './wording.ts';

type Needs = Pick<Below, 'stateFolder' | 'config' | 'store' | 'projects' | 'agents' | 'checkouts'> & {
  herd: HerdTable;
  audit: Audit;
};
type Order = ParsedInput<'herd.spawn'>;

/** Stores a child, queued, and resolves to its ID. One transaction holds the agent, its task and its starting point. */
export async function spawnChild(needs: Needs, order: Order, parent: AgentRow | undefined, requestId?: string) {
  const {stateFolder, config, store, agents, checkouts, herd, audit} = needs;
  const missing = taskGate(order.task, order.files);
  if (missing.length > 1) throw tooVague();
  refuseIfFull(needs, parent);

  const {project, environment} = order;
  const place = {project, environment, cwd: order.cwd && isAbsolute(order.cwd) ? order.cwd : order.here};
  const definitions = await readDefinitions(needs, parent, place);
  const profile = await findDefinition(definitions, order.definition);

  const id = newId();
  const source = parent && checkouts.get(parent.checkout_id);
  const task = source ? movedFrom(order.task, source, agentFiles(stateFolder, {...parent, id}).checkout) : order.task;
  const asked = {goal: task, name: order.name, profile: profile.name, pr: source && pullOf(source)?.number};
  const cast = castOf(profile, order.type, parent && {type: parent.type, model: modelOf(stateFolder, parent)});
  const planned = await planChild(needs, {parent, policy: 'herd'}, {...place, ...asked, ...cast});
  const {plan} = planned;

  const inherits = source && !isObserver(source) && !isObserver({type: plan.checkout.type, folder: ''});
  const checkpoint = inherits ? await checkouts.current(source.id) : undefined;
  const root = source?.folder ?? plan.project.path;
  async function kindAtStart(path: string): Promise<string | undefined> {
    if (source && checkpoint) return askGit(['--git-dir', source.canonical, 'cat-file', '-t', `${checkpoint}:${path}`]);
    const [first] = (await definitions.target?.list(`:(literal)${path}`)) ?? [];
    return first && (first.path === path ? 'blob' : 'tree');
  }

  const folder = order.cwd === undefined ? '' : inCheckout(order.cwd, root);
  if (folder) {
    if ((await kindAtStart(folder)) !== 'tree') throw noSuchFolder(String(order.cwd));
    plan.settings.folder = folder;
  }
  // It is no refusal, since a bootstrap may make the file, or the child itself.
  for (const path of order.files.flatMap((file) => below(file, root) || [])) {
    if (!(await kindAtStart(path)))
      plan.warnings.push(`It is to read ${path}, which git does not have where it starts.`);
  }
  const point = checkpoint && ({kind: 'capture', checkpoint, at: new Date().toISOString()} as const);
  const inheritance = source && point && (await bequeath(checkouts.get(source.id), point, id));

  audit.begin(definitions.home);
  plan.warnings.push(...audit.admit(profile, parent));
  const files = new ChildFiles(stateFolder, {project: plan.project.id, id});
  const own = agentFiles(stateFolder, {project: plan.project.id, id}).checkout;
  const toRead = order.files.map((file) => resolve(own, isAbsolute(file) ? (below(file, root) ?? file) : file));
  const brief = contract({resultFolder: files.folder, files: toRead, missing});

  planned.store(id, requestId, () => {
    refuseIfFull(needs, parent);
    if (inheritance) store.update('checkouts', id, {...inheritance, handed_over: inheritance.inherited});
    agents.update(id, {brief});
    const budget = order.timeout_ms ?? Math.ceil(config.current.herd.timeout_secs * 1000);
    const terms = {keep_alive: Number(order.keep_alive ?? false), missing: JSON.stringify(missing), budget_ms: budget};
    files.write('task.md', `${task}\n\n${brief}\n`);
    herd.add({id, run_id: agents.get(id).run_id, ...terms});
    herd.note(id, 'spawned', `${profile.name} (${plan.type}), for ${parent?.name ?? 'the operator'}`);
  });
  return id;
}

function modelOf(stateFolder: string, parent: AgentRow): string | null {
  return currentModel(parent, savedEnvironment(agentFiles(stateFolder, parent))) ?? parent.model;
}

/** A path into the parent's checkout would have the child work there. */
function movedFrom(task: string, {folder}: CheckoutRow, own: string): string {
  const pattern = new RegExp(`(?<![\\w./-])${folder.replace(/[^\w/]/g, '\\$&')}(?![\\w-]|\\.\\w)`, 'g');
  return task.replace(pattern, () => own);
}

function below(path: string, root: string | null): string | undefined {
  const within = isAbsolute(path) ? root && relative(root, path) : normalize(path);
  if (within === null || within === '..' || within.startsWith('../')) return undefined;
  return within.replace(/\/$/, '').replace(/^\.$/, '');
}

function inCheckout(cwd: string, root: string | null): string {
  const folder = below(cwd, root);
  if (folder === undefined) throw noSuchFolder(cwd);
  return folder;
}

function noSuchFolder(cwd: string): Refusal {
  return new Refusal(
    'invalid_request',
    `cwd must be a folder of the checkout that git does not ignore, and ${cwd} is not`,
    {
      guidance: 'Give its path from the top of the checkout. It needs a file in it.',
    },
  );
}

function tooVague(): Refusal {
  return new Refusal('task_too_vague', 'The task names neither a file nor an acceptance bar', {
    guidance: 'Name the files to work on, and say what must hold when it is done.',
  });
}

function refuseIfFull({config, agents, herd}: Needs, parent: AgentRow | undefined): void {
  const {max_children: most} = config.current.herd;
  const open = herd.watched().filter(({id, phase}) => phase === 'open' && agents.get(id).parent_id === parent?.id);
  if (!parent || open.length < most) return;
  throw new Refusal('herd_full', `${parent.name} has ${open.length} open children, and herd.max_children is ${most}`, {
    guidance: 'Wait for one to finish, or close one.',
  });
}
