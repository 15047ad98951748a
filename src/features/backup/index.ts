import {existsSync, lstatSync, realpathSync} from 'node:fs';
import {dirname, join, relative, resolve} from 'node:path';
import {isRefusal, messageOf, Refusal} from '../../../daemon-client/errors.ts';
import {makeFolderWhole} from '../../platform/files/make-folder.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';
import type {AgentsFeature} from '../agents/index.ts';
import {sharesCheckout, type AgentRow} from '../agents/rows.ts';
import {fetchBranches} from '../checkouts/checkpoint.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import {operationIn} from '../checkouts/commit-work.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Feature, Foundation} from '../feature.ts';
import {someOf} from '../landing/overlap.ts';
import {placesLeftBehind} from '../lineage/left-behind.ts';
import {copyState} from './contents.ts';
import {DATABASE, IGNORE_ALL, writeManifest} from './manifest.ts';

export function backupFeature(
  {stateFolder, store}: Foundation,
  {checkouts}: CheckoutsFeature,
  {agents}: AgentsFeature,
): Feature {
  const turns = new KeyedQueue();

  async function backUp(folder: string) {
    refuseUnlessFree(folder, stateFolder);
    const warnings: string[] = [];
    for (const agent of agents.all().filter((one) => !sharesCheckout(one))) {
      const own = await checkpoint(agent, checkouts).catch((error: unknown) => [messageOf(error)]);
      warnings.push(...own.map((warning) => `${agent.name}: ${warning}`));
    }

    const [createdAt, all] = [new Date().toISOString(), agents.evenIfAway('TRUE')];
    await makeFolderWhole(folder, async (draft) => {
      store.copyTo(join(draft, DATABASE));
      await copyState(stateFolder, draft, agents.evenIfAway('TRUE'));
      if (!existsSync(join(draft, '.gitignore'))) writeFile(join(draft, '.gitignore'), IGNORE_ALL);
      writeManifest(draft, {format: 1, created_at: createdAt, state_folder: stateFolder});
    }).catch(cannotWrite);
    return {folder, created_at: createdAt, agents: all.length, warnings};
  }

  return {
    snapshot: () => ({}),
    handlers: {backup: ({into, cwd}) => turns.run('', () => backUp(resolve(cwd ?? '/', into)))},
  };
}

/** Resolves to warnings of what no checkpoint holds. */
async function checkpoint({checkout_id: id}: AgentRow, checkouts: Checkouts): Promise<string[]> {
  const {folder, pruned_at: prunedAt, last_checkpoint: last} = checkouts.get(id);
  if (prunedAt || !last || !existsSync(folder)) return [];
  await checkouts.refresh(id);
  await fetchBranches(checkouts.get(id));
  const places = await placesLeftBehind(checkouts.get(id));
  const warnings = places.length > 0 ? [`its work in ${someOf(places)} is not in the backup`] : [];
  const operation = operationIn(checkouts.get(id));
  if (operation) warnings.push(`its ${operation} is not finished, and a restore gives only its files and branches`);
  return warnings;
}

function refuseUnlessFree(folder: string, stateFolder: string): void {
  const refusal = (message: string) =>
    new Refusal('backup_invalid', message, {guidance: 'Name a new folder elsewhere.'});
  if (!existsSync(dirname(folder))) throw refusal(`There is no folder ${dirname(folder)}`);
  if (lstatSync(folder, {throwIfNoEntry: false})) throw refusal(`${folder} is there already`);
  if (relative(stateFolder, realpathSync(dirname(folder))).split('/')[0] === '..') return;
  throw refusal(`${folder} is inside the state folder`);
}

function cannotWrite(error: unknown): never {
  if (isRefusal(error)) throw error;
  throw new Refusal('backup_invalid', `The backup could not be made: ${messageOf(error)}`, {
    guidance: 'Nothing of it is left. Make room, or name another folder.',
  });
}
