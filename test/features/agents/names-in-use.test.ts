import {AgentTable} from '../../../src/features/agents/agent-table.ts';
import {Feed} from '../../../src/platform/store/feed.ts';
import {Store} from '../../../src/platform/store/store.ts';

// Only a bundle has this, and the module below reads it as it loads.
globalThis.cacoBundle = {folder: ''};
const {namesInUse} = await import('../../../src/features/agents/spawn.ts');

const blanks = (columns) => Object.fromEntries(columns.split(' ').map((column) => [column, '']));

test('an agent that is away keeps its name, and one that is discarded does not', () => {
  const store = new Store(':memory:');
  const agents = new AgentTable(store, new Feed(store, () => 'node'));
  store.insert('checkouts', blanks('id type folder canonical remote branch target'));
  const rest = blanks('node project type profile goal launch_settings placement_reason checkout_id warnings');
  agents.create({...rest, id: 'a', name: 'lamp'});
  agents.create({...rest, id: 'b', name: 'lens', away: 1});
  agents.create({...rest, id: 'c', name: 'door', state: 'discarded'});

  expect([...namesInUse(agents, '')]).toEqual(['lamp', 'lens']);
  expect([...namesInUse(agents, '', 'a')]).toEqual(['lens']);
  store.close();
});
