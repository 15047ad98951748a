import {copyFileSync, existsSync, readdirSync, renameSync, rmSync} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import type {Output} from '../../../daemon-client/catalog/index.ts';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';
import {readTail} from '../../platform/files/read-file.ts';
import {ProcessTree} from '../../platform/process/process-tree.ts';
import {Store} from '../../platform/store/store.ts';
import {Checkouts} from '../checkouts/checkouts.ts';
import {copyTree} from './contents.ts';
import {DATABASE, IGNORE_ALL, MANIFEST, readManifest} from './manifest.ts';

/** The store has this name until all else is in place. A restore that was cut short is known by it, and can be repeated. */
const UNFINISHED = 'restoring.db';

const LIVE_RUNS = `SELECT id FROM runs WHERE phase != 'ended' UNION SELECT id FROM forks WHERE ended_at IS NULL
  UNION SELECT id FROM suggestion_runs WHERE status = 'running'`;
const TO_REBUILD = `SELECT checkouts.id, name FROM checkouts JOIN agents ON checkout_id IN (checkouts.id, beside)
  WHERE restore_point IS NOT NULL AND pruned_at IS NULL AND state != 'discarded'
  GROUP BY checkouts.id ORDER BY checkouts.rowid`;
const MOVE_PULL_HOMES = `UPDATE checkouts SET pull_request =
  json_set(pull_request, '$.home.canonical', ?2 || substr(pull_request ->> '$.home.canonical', length(?1) + 1))
  WHERE substr(pull_request ->> '$.home.canonical', 1, length(?1)) = ?1`;

/** The state folder's lock is held. To the daemon that then starts, the fleet is one that is going down. */
export async function restoreBackup(backup: string, stateFolder: string): Promise<Output<'backup.restore'>> {
  const manifest = readManifest(backup);
  const file = join(stateFolder, UNFINISHED);
  refuseUnlessEmpty(stateFolder);
  const store = openCopy(backup, file);
  let outcome: Pick<Output<'backup.restore'>, 'agents' | 'warnings'>;
  try {
    try {
      refuseIfIncomplete(store, backup);
      await refuseIfStillRunning(store);
    } catch (error) {
      removeCopy(file);
      throw error;
    }
    const leftOut = [DATABASE, MANIFEST];
    if (readTail(join(backup, '.gitignore'), 1024) === IGNORE_ALL) leftOut.push('.gitignore');
    await copyTree(backup, stateFolder, (source) => !leftOut.some((name) => source === join(backup, name)));
    adapt(store, manifest.state_folder, stateFolder);
    outcome = {agents: store.all('SELECT id FROM agents').length, warnings: await rebuild(store, stateFolder)};
  } finally {
    store.close();
  }
  renameSync(file, join(stateFolder, DATABASE));
  removeCopy(file);
  return {folder: backup, created_at: manifest.created_at, ...outcome};
}

export function notEmpty(stateFolder: string): Refusal {
  return new Refusal('backup_invalid', `${stateFolder} is not empty, and a restore replaces nothing`, {
    guidance: 'Run `caco down` and move that folder aside, or set CACOPHONY_DIR to a new one.',
  });
}

function refuseUnlessEmpty(stateFolder: string): void {
  const names = readdirSync(stateFolder).filter((name) => !name.startsWith('daemon.lock'));
  if (names.length > 0 && (names.includes(DATABASE) || !names.includes(UNFINISHED))) throw notEmpty(stateFolder);
}

function openCopy(backup: string, file: string): Store {
  try {
    removeCopy(file);
    copyFileSync(join(backup, DATABASE), file);
    return new Store(file);
  } catch (error) {
    removeCopy(file);
    const message = messageOf(error).replace(file, join(backup, DATABASE));
    throw new Refusal('backup_invalid', message, {guidance: 'Nothing was restored.'});
  }
}

/** With the files that SQLite and a migration put beside it. */
function removeCopy(file: string): void {
  const folder = dirname(file);
  for (const name of readdirSync(folder)) if (name.startsWith(UNFINISHED)) rmSync(join(folder, name));
}

function refuseIfIncomplete(store: Store, backup: string): void {
  const sql = 'SELECT DISTINCT canonical FROM checkouts WHERE restore_point IS NOT NULL AND pruned_at IS NULL';
  const needed = store.all<{canonical: string}>(sql).map(({canonical}) => join('projects', basename(canonical)));
  const missing = needed.find((path) => !existsSync(join(backup, path)));
  if (!missing) return;
  throw new Refusal('backup_invalid', `${backup} lacks ${missing}, which holds the work of its agents`, {
    guidance: 'Nothing was restored. Copy the whole backup again.',
  });
}

/** A daemon knows a run's processes by its ID, so the restored one would stop those of the original. */
async function refuseIfStillRunning(store: Store): Promise<void> {
  const trees = store.all<{id: string}>(LIVE_RUNS).map(({id}) => new ProcessTree({variable: `CACO_RUN_ID=${id}`}));
  if ((await Promise.all(trees.map((tree) => tree.members()))).flat().length === 0) return;
  throw new Refusal('backup_invalid', 'Agents of this backup are still running on this machine', {
    guidance: 'Run `caco down` on the fleet that it was made from.',
  });
}

function adapt(store: Store, from: string, to: string): void {
  store.transaction(() => {
    for (const column of ['folder', 'canonical']) {
      const sql = `UPDATE checkouts SET ${column} = ?2 || substr(${column}, length(?1) + 1)
        WHERE substr(${column}, 1, length(?1)) = ?1`;
      store.run(sql, `${from}/`, `${to}/`);
    }
    store.run(MOVE_PULL_HOMES, `${from}/`, `${to}/`);
    store.run(
      `UPDATE agents SET intent = 'stop', resume_on_up = 1 WHERE driver IS NULL AND coalesce(intent, '') NOT IN
       ('stop', 'discard', 'complete') AND state NOT IN ('completed', 'failed', 'stopped', 'discarded', 'dormant')`,
    );
    // The others have events of this node's that are newer than the backup, and would take its next ones for repeats.
    store.run("DELETE FROM cluster_notes WHERE id IN ('identity', 'outbox')");
  });
}

/** Resolves to warnings. */
async function rebuild(store: Store, stateFolder: string): Promise<string[]> {
  const checkouts = new Checkouts(store, stateFolder);
  const warnings: string[] = [];
  for (const {id, name} of store.all<{id: string; name: string}>(TO_REBUILD)) {
    const {source_path: source} = checkouts.get(id);
    if (source && !existsSync(source)) store.update('checkouts', id, {source_path: null});
    const news = await checkouts
      .make(id, new AbortController().signal)
      .catch((error: unknown) => [
        `its checkout could not be rebuilt, which \`caco agent restore\` tries again: ${messageOf(error)}`,
      ]);
    warnings.push(...news.map((text) => `${name}: ${text}`));
  }
  return warnings;
}
