import fc from 'fast-check';
import {withLaterKeys} from '../../daemon-client/older-daemon.ts';
import {childOutcomes} from '../../daemon-client/records/child.ts';
import {agentStates} from '../../daemon-client/states.ts';
import {rolledUpCost} from '../../hooks/agents/children.ts';
import {familiesOf, rankOf, unfolded} from '../../hooks/agents/families.ts';
import {groupOf, needsYou} from '../../hooks/agents/groups.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {forAll} from '../support/seeded.ts';

const IDLE = {state: 'running', activity: 'idle', diagnosis: 'healthy', choices: 0, lineage: [], usage: null};
const CHANGED = {changes: {files: 1, added: 1, removed: 0}};

const agent = (id, fields = {}) =>
  withLaterKeys({id, created_at: id, state_since: id, parent: null, ...IDLE, ...fields});
const child = (id, delegation, fields = {}) =>
  agent(id, {parent: 'a', delegation: {policy: 'herd', outcome: null, taken: false, ...delegation}, ...fields});

test.each([
  ['asks its parent', {outcome: 'blocked'}, {state: 'waiting'}, 'HELD UP'],
  ['has had its question passed on', {outcome: 'blocked'}, {choices: 1}, 'NEEDS YOU'],
  ['asks for a permission', {}, {state: 'waiting'}, 'NEEDS YOU'],
  ['has failed, as its parent was told', {outcome: 'failed'}, {state: 'failed'}, 'ENDED'],
  ['has failed, and has no parent', {outcome: 'failed'}, {state: 'failed', parent: null}, 'NEEDS YOU'],
  ['has changes', {outcome: 'done'}, {state: 'stopped', ...CHANGED}, 'READY TO REVIEW'],
  ['has had its changes taken', {outcome: 'done', taken: true}, {state: 'stopped', ...CHANGED}, 'ENDED'],
  ["has changed its parent's checkout", {policy: 'agi', outcome: 'done'}, {state: 'stopped', ...CHANGED}, 'ENDED'],
])('a child that %s', (_, delegation, fields, title) => {
  expect(groupOf(child('b', delegation, fields)).title).toBe(title);
});

test('a parent with changes is ready for review only once no child is at work', () => {
  const titleWith = (one) => familiesOf([agent('a', CHANGED), one])[0].group.title;
  expect(titleWith(child('b', {}, {activity: 'working'}))).toBe('WORKING');
  expect(titleWith(child('b', {outcome: 'done', taken: true}, {state: 'completed'}))).toBe('READY TO REVIEW');
});

test('left alone, a family shows its open children and the three that ended last', () => {
  const ended = ['b', 'c', 'd', 'e', 'f'].map((id) => child(id, {outcome: 'done'}, {state: 'stopped'}));
  const children = [child('a0', {}), {...ended[0], state_since: 'z'}, ...ended.slice(1)];
  const shown = (...args) => unfolded(children, ...args).map(({id}) => id);

  expect(shown(undefined)).toEqual(['a0', 'b', 'e', 'f']);
  expect(shown(undefined, 'c')).toEqual(['a0', 'b', 'c', 'e', 'f']);
  expect(shown('folded')).toEqual([]);
  expect(shown('open')).toHaveLength(6);
});

test('every agent is in one family, which is as pressing as any member, and no fold hides a need', () => {
  const traits = fc.record({
    state: fc.constantFrom(...agentStates),
    choices: fc.constantFrom(0, 0, 1),
    outcome: fc.constantFrom(null, ...childOutcomes),
    parent: fc.option(fc.nat(12).map(String), {freq: 2}),
  });
  forAll([fc.array(traits, {maxLength: 10}), fc.constantFrom(undefined, 'open', 'folded')], (all, fold) => {
    const agents = all.map(({outcome, ...fields}, id) =>
      fields.parent === null ? agent(String(id), fields) : child(String(id), {outcome}, fields),
    );
    const families = familiesOf(agents);
    const members = families.flatMap(({head, children}) => [head, ...children]);
    expect(members.map(({id}) => id).sort()).toEqual(agents.map(({id}) => id).sort());
    for (const {head, children, group} of families) {
      expect(children.filter(({parent}) => parent !== head.id)).toEqual([]);
      expect(rankOf(group)).toBe(Math.min(...[head, ...children].map((member) => rankOf(groupOf(member)))));
      expect(unfolded(children, fold).filter(needsYou)).toEqual(children.filter(needsYou));
    }
  });
});

test("a parent's cost takes in a discarded child's, and an unknown price is not rolled up as nothing", () => {
  const costing = (cost) => ({usage: {cost_usd: cost, known_cost_usd: cost ?? 0}});
  const agents = [agent('a', costing(1)), child('b', {}, {state: 'discarded', ...costing(2)}), agent('c', costing(8))];
  const know = (all) => fleetStore.setState({agents: new Map(all.map((one) => [one.id, one]))});

  know(agents);
  expect(rolledUpCost(agents[0])).toEqual({cost_usd: 3, known_cost_usd: 3});
  know([...agents, child('d', {}, costing(null))]);
  expect(rolledUpCost(agents[0])).toEqual({cost_usd: null, known_cost_usd: 3});
});
