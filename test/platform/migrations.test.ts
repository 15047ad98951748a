import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {DatabaseSync} from '@photostructure/sqlite';
import {migrations} from '../../src/platform/store/migrations/index.ts';
import {Store} from '../../src/platform/store/store.ts';

const earlier = migrations.slice(1).map((_, index) => index + 1);

test.each(earlier)('a store of schema %i opens whole, and is first copied as it was', (version) => {
  const folder = mkdtempSync(join(tmpdir(), 'caco-test-'));
  const file = join(folder, 'caco.db');
  const old = new DatabaseSync(file);
  old.exec(`${migrations[0]}; PRAGMA user_version = 1;
    INSERT INTO checkouts (id, type, folder, canonical, remote, branch, target, last_checkpoint)
    VALUES ('c', 'clone', 'f', 'k', 'r', 'b', 'main', 'c0ffee');
    INSERT INTO checkpoints VALUES ('c', 1, 'c0ffee', 'failed', '2030-01-01T00:00:00Z');
    INSERT INTO agents (id, node, project, name, type, profile, goal, launch_settings, placement_reason, checkout_id, state,
      reason, state_since, activity, warnings, resume_on_up, created_at)
    VALUES ('a', 'atlas', 'lighthouse', 'keeper', 'pi', 'worker', 'Keep watch', '{}', 'only_eligible_node', 'c', 'failed',
      'pi exited', '2030-01-01T00:00:00Z', 'unknown', '[]', 0, '2030-01-01T00:00:00Z')`);
  old.exec(`${migrations.slice(1, version).join(';')}; PRAGMA user_version = ${version}`);
  const before = {...old.prepare('SELECT * FROM agents').get()};
  old.close();

  const store = new Store(file);
  try {
    expect(store.all('SELECT * FROM agents')).toMatchObject([
      {...before, diagnosis: 'child_exited', muted: 0, role: 'worker', host: 'tmux', persistent: null, driver: null},
    ]);
    expect(store.all('SELECT * FROM checkouts')).toMatchObject([{restore_point: 'c0ffee', pruned_at: null}]);
    expect(store.all('SELECT * FROM checkpoints')).toMatchObject([{commit_id: 'c0ffee', turn: null}]);
    expect(store.all('SELECT * FROM messages')).toEqual([]);
    expect(store.all('SELECT * FROM suggestions')).toEqual([]);
    expect(store.all('SELECT * FROM beads')).toEqual([]);
    const copy = new DatabaseSync(`${file}.schema-${version}`);
    const [copied, {user_version: schema}] = ['SELECT * FROM agents', 'PRAGMA user_version'].map((sql) => ({
      ...copy.prepare(sql).get(),
    }));
    copy.close();
    expect([copied, schema]).toEqual([before, version]);
  } finally {
    store.close();
    rmSync(folder, {recursive: true});
  }
});
