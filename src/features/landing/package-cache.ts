import {existsSync, renameSync, symlinkSync} from 'node:fs';
import {join, relative} from 'node:path';
import type {Output, ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';
import {isPi} from '../../../daemon-client/pi-types.ts';
import {removeTree, surveyTree} from '../../platform/files/folder-tree.ts';
import {liesWithin} from '../../platform/files/lies-within.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';
import {ownCopies, type OwnCopy} from '../../platform/runtimes/pi/packages.ts';
import type {Config} from '../../platform/config/schema.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import {commandEnvironment} from '../agents/environment.ts';
import {configuredVariables} from '../agents/profiles/equip.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {CheckoutRow} from '../checkouts/checkout-row.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import type {Projects} from '../checkouts/projects.ts';
import type {Caller, Handlers} from '../feature.ts';
import {isSignOfRepository, nestedWork} from './upkeep/prune/nested-work.ts';

type Order = ParsedInput<'prune.run'>;
type Report = Output<'prune.run'>;

interface Needs {
  stateFolder: string;
  config: {current: Config};
  agents: AgentTable;
  checkouts: Checkouts;
  projects: Projects;
}

/** Gives `prune run` its other job, in which it deletes no checkout. That is the only one that an agent may ask for. */
export function withPackageCache(handlers: Handlers, needs: Needs): Handlers {
  const pruneCheckouts = handlers['prune.run'] as NonNullable<Handlers['prune.run']>;
  const turns = new KeyedQueue();
  return {
    ...handlers,
    'prune.run'(order, call) {
      checkOrder(order, call.caller);
      if (!order.pi_package_cache) return pruneCheckouts(order, call);
      return turns.run('packages', () => relinkAll(order, call.caller, needs));
    },
  };
}

function checkOrder({pi_package_cache: isOfPackages, current_agent: isOwn, discarded}: Order, {kind}: Caller): void {
  if (kind === 'agent' && !(isOfPackages && isOwn)) {
    throw new Refusal('forbidden', 'Only the operator may do this', {
      guidance: 'An agent may only run `caco prune run --pi-package-cache --current-agent`.',
    });
  }
  if (kind === 'operator' && isOwn) {
    throw new Refusal('invalid_request', '--current-agent works only inside an agent', {
      guidance: 'Leave it out, or choose a project with --project.',
    });
  }
  if (isOfPackages && discarded) {
    throw new Refusal('invalid_request', '--pi-package-cache deletes no checkout, so it cannot take --discarded', {
      guidance: 'Give one of them.',
    });
  }
}

/** The report has a line for each copy of a package. */
async function relinkAll({project, dry_run: isDryRun = false}: Order, caller: Caller, needs: Needs): Promise<Report> {
  const {stateFolder, config, agents, checkouts, projects} = needs;
  if (project !== undefined) projects.get(project);
  const isChosen = (agent: AgentRow) =>
    caller.kind === 'agent' ? agent.id === caller.id : agent.project === (project ?? agent.project);
  const chosen = agents.all().filter((agent) => isPi(agent.type) && isChosen(agent));

  const report: Report = {removed: [], kept: [], sizes: [], freed_bytes: 0, dry_run: isDryRun, pi_package_cache: true};
  for (const agent of new Map(chosen.map((one) => [one.checkout_id, one])).values()) {
    const checkout = checkouts.get(agent.checkout_id);
    if (checkout.pruned_at) continue;
    const environment = {
      ...commandEnvironment(stateFolder, agent),
      ...configuredVariables(stateFolder, config.current, agent),
    };
    for (const copy of ownCopies({checkout: checkout.folder, environment})) {
      const {bytes, paths} = await surveyTree(copy.path, (found) => isSignOfRepository(checkout, found));
      const why = (await whyKept(checkout, copy, paths)) ?? (isDryRun ? undefined : await relink(copy));
      const line = {id: agent.id, name: agent.name, bytes};
      if (why) report.kept.push({...line, reason: `${relative(checkout.folder, copy.path)}: ${why}`});
      else report.sizes.push(line);
    }
  }
  return {...report, freed_bytes: report.sizes.reduce((total, {bytes}) => total + bytes, 0)};
}

async function whyKept(checkout: CheckoutRow, {path, shared}: OwnCopy, signs: string[]): Promise<string | undefined> {
  if (!liesWithin(checkout.folder, path)) return 'it lies behind a link';
  if (!existsSync(shared)) return 'there is no shared copy yet';
  if (!signs.includes(join(path, '.git'))) return 'it is not a clone';
  return nestedWork(checkout, signs).catch((error: unknown) => `it could not be checked: ${messageOf(error)}`);
}

/** The link is in place before the slow deletion begins, so a pi that is running loses no file. */
async function relink({path, shared}: OwnCopy): Promise<undefined> {
  const old = `${path}.caco-old`;
  await removeTree(old);
  renameSync(path, old);
  symlinkSync(shared, path);
  await removeTree(old);
  return undefined;
}
