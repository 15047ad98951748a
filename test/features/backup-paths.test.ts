import {mkdirSync, mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {DATABASE, writeManifest} from '../../src/features/backup/manifest.ts';
import {restoreBackup} from '../../src/features/backup/restore.ts';
import {Store} from '../../src/platform/store/store.ts';

const folder = mkdtempSync(join(tmpdir(), 'caco-backup-'));
afterAll(() => rmSync(folder, {recursive: true}));

test("a restored pull request's checkout reads its project's settings from the new state folder", async () => {
  const [backup, before, after] = ['backup', 'before', 'after'].map((name) => join(folder, name));
  for (const made of [backup, after]) mkdirSync(made);
  const pullIn = (state) => ({number: 7, home: {canonical: join(state, 'projects/lighthouse.git'), target: 'main'}});
  const saved = new Store(join(backup, DATABASE));
  const row = {type: 'pr_branch', folder: '', canonical: '', remote: '', branch: '', target: ''};
  saved.insert('checkouts', {...row, id: 'a', pull_request: JSON.stringify(pullIn(before))});
  saved.close();
  writeManifest(backup, {format: 1, created_at: new Date().toISOString(), state_folder: before});

  await restoreBackup(backup, after);
  const restored = new Store(join(after, DATABASE));
  expect(JSON.parse(restored.get('SELECT pull_request FROM checkouts').pull_request)).toEqual(pullIn(after));
  restored.close();
});
