import fc from 'fast-check';
import {AgentTable} from '../../../src/features/agents/agent-table.ts';
import {Feed} from '../../../src/platform/store/feed.ts';
import {Store} from '../../../src/platform/store/store.ts';
import {forAll} from '../../support/seeded.ts';

const IDS = ['a', 'b', 'c'];
const blanks = (columns) => Object.fromEntries(columns.split(' ').map((column) => [column, '']));

test('the kept list of unfinished agents is what the store holds, whatever was changed or rolled back', () => {
  const step = fc.record({
    id: fc.constantFrom(...IDS),
    change: fc.oneof(
      fc.record({state: fc.constantFrom('running', 'stopped')}),
      fc.record({name: fc.constantFrom('lamp', 'lens')}),
      fc.record({away: fc.nat(1)}),
    ),
    isRolledBack: fc.boolean(),
  });
  function check(steps) {
    const store = new Store(':memory:');
    const agents = new AgentTable(store, new Feed(store, () => 'node'));
    store.insert('checkouts', blanks('id type folder canonical remote branch target'));
    const rest = blanks('node project name type profile goal launch_settings placement_reason checkout_id warnings');
    for (const id of IDS) agents.create({...rest, id});

    const stored = () => agents.where("state != 'stopped'");
    for (const {id, change, isRolledBack} of steps) {
      const attempt = () =>
        agents.together(() => {
          agents.update(id, change);
          expect(agents.unfinished()).toEqual(stored());
          if (isRolledBack) throw new Error('Roll back');
        });
      if (isRolledBack) expect(attempt).toThrow('Roll back');
      else attempt();
      expect(agents.unfinished()).toEqual(stored());
    }
    store.close();
  }
  forAll([fc.array(step, {minLength: 3})], check, 40);
});
