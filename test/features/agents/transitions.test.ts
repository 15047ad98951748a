import {agentStates, endedStates, hasEnded} from '../../../daemon-client/states.ts';
import {mayChange, transitions} from '../../../src/features/agents/transitions.ts';

/** Every state that an agent can come to, without passing through `avoided`. */
function reachable(from, avoided = undefined) {
  const found = new Set([from]);
  for (const state of found) for (const next of transitions[state]) if (next !== avoided) found.add(next);
  return [...found];
}

test('each of the fourteen states can be reached from every other', () => {
  expect(agentStates).toHaveLength(14);
  for (const state of agentStates) expect(reachable(state).sort()).toEqual(agentStates.toSorted());
});

test.each(agentStates.filter((state) => !hasEnded(state)))('a %s agent can fail, stop or be discarded', (state) => {
  expect(transitions[state]).toEqual(expect.arrayContaining(['failed', 'stopped', 'discarded']));
});

test.each(endedStates)('a %s agent runs again only by way of the queue', (state) => {
  expect(reachable(state, 'pending')).not.toContain('running');
});

test('only a landing rewrites an ending, and only a live or dormant agent is paused', () => {
  expect([mayChange('completed', 'failed'), mayChange('stopped', 'failed')]).toEqual([false, false]);
  expect([mayChange('stopped', 'completed'), mayChange('discarded', 'completed')]).toEqual([true, false]);
  const pausable = agentStates.filter((state) => mayChange(state, 'paused'));
  expect(pausable).toEqual(['running', 'waiting', 'stale', 'dormant', 'paused', 'recovering']);
});
