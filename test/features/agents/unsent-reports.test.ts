import {mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {AgentTable} from '../../../src/features/agents/agent-table.ts';
import {ForkTable} from '../../../src/features/agents/forks/fork-table.ts';
import {Feed} from '../../../src/platform/store/feed.ts';
import {Store} from '../../../src/platform/store/store.ts';

// Only a bundle has this, and the module below reads it as it loads.
globalThis.cacoBundle = {folder: ''};
const {Reports} = await import('../../../src/features/agents/reports.ts');

const blanks = (columns) => Object.fromEntries(columns.split(' ').map((column) => [column, '']));
const unsent = mkdtempSync(join(tmpdir(), 'caco-unsent-'));
afterAll(() => rmSync(unsent, {recursive: true}));

test('a report that cannot be read takes no other with it', () => {
  const store = new Store(':memory:');
  const agents = new AgentTable(store, new Feed(store, () => 'node'));
  store.insert('checkouts', blanks('id type folder canonical remote branch target'));
  const rest = blanks('node project name profile goal launch_settings placement_reason checkout_id warnings');
  agents.create({...rest, id: 'a', type: 'claude'});
  const payload = JSON.parse(readFileSync('test/fixtures/runtimes/claude/payloads/Stop.json', 'utf8'));
  const report = {run: agents.runOf('a').id, at: new Date().toISOString(), payload};
  writeFileSync(join(unsent, 'Stop.json'), JSON.stringify(report));
  writeFileSync(join(unsent, 'UserPromptSubmit.json'), '{"run":');

  expect(() => new Reports(agents, new ForkTable(store)).takeUnsent('a', {unsent})).toThrow('was not a report');
  expect(agents.runOf('a').reported_at).toBe(report.at);
  expect(readdirSync(unsent)).toEqual([]);
  store.close();
});
