import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {DatabaseSync} from '@photostructure/sqlite';
import {AgentTable} from '../../../src/features/agents/agent-table.ts';
import {Landings} from '../../../src/features/landing/queue/landings.ts';
import {Feed} from '../../../src/platform/store/feed.ts';
import {migrations} from '../../../src/platform/store/migrations/index.ts';
import {Store} from '../../../src/platform/store/store.ts';

test("a landing that was stored before there were friends is of its agent's own checkout", () => {
  const folder = mkdtempSync(join(tmpdir(), 'caco-test-'));
  const [file, at] = [join(folder, 'caco.db'), '2030-01-01T00:00:00Z'];
  const old = new DatabaseSync(file);
  old.exec(`${migrations[0]};
    INSERT INTO checkouts (id, type, folder, canonical, remote, branch, target) VALUES ('c', 'clone', 'f', 'k', 'r', 'b', 'main');
    INSERT INTO agents (id, node, project, name, type, profile, goal, launch_settings, placement_reason, checkout_id, state,
      reason, state_since, activity, warnings, resume_on_up, created_at)
    VALUES ('a', 'atlas', 'lighthouse', 'keeper', 'pi', 'worker', '', '{}', '', 'c', 'stopped', '', '${at}', 'unknown', '[]', 0, '${at}');
    ${migrations.slice(1, 4).join(';')}; PRAGMA user_version = 4;
    INSERT INTO landings (id, agent_id, queue, place, mode, ends_agent, asked_by, head, attempt, status, reason, files,
      created_at, updated_at)
    VALUES ('l', 'a', 'k main', 1, 'direct', 1, 'operator', 'c0ffee', 1, 'rejected', '', '[]', '${at}', '${at}')`);
  old.close();

  const store = new Store(file);
  try {
    const landings = new Landings(store, new AgentTable(store, new Feed(store, () => 'atlas')));
    expect(landings.results(10, 'lighthouse').map((row) => landings.record(row))).toMatchObject([
      {id: 'l', project: 'lighthouse', friend: null, target: 'main'},
    ]);
  } finally {
    store.close();
    rmSync(folder, {recursive: true});
  }
});
