import fc from 'fast-check';
import {admit, choosePort} from '../../../src/features/agents/capacity.ts';
import {forAll} from '../../support/seeded.ts';

test('a full project does not hold up the others, and each refusal names its ceiling', () => {
  const ceilings = {node: 2, project: (name) => (name === 'lens' ? 1 : undefined)};
  expect(admit(['lens'], ['lens', 'wick', 'wick'], ceilings)).toEqual([
    {admitted: false, reason: 'waiting for a place: lens has max_agents 1'},
    {admitted: true},
    {admitted: false, reason: 'waiting for a place: this node has max_agents 2'},
  ]);
});

test('an agent is admitted exactly when those before it have left room on the node and in its project', () => {
  const projects = fc.array(fc.constantFrom('a', 'b', 'c'), {maxLength: 8});
  const ceiling = fc.option(fc.nat(6), {nil: undefined});
  forAll([projects, projects, fc.record({node: ceiling, a: ceiling, b: ceiling})], (live, queue, ceilings) => {
    const admissions = admit(live, queue, {node: ceilings.node, project: (name) => ceilings[name]});
    queue.forEach((project, place) => {
      const before = [...live, ...queue.filter((_, other) => other < place && admissions[other].admitted)];
      const inProject = before.filter((other) => other === project);
      const hasRoom = before.length < (ceilings.node ?? Infinity) && inProject.length < (ceilings[project] ?? Infinity);
      expect(admissions[place].admitted).toBe(hasRoom);
    });
  });
});

test("an agent's ten ports overlap no other's, and it keeps them if it can", () => {
  const port = fc.nat(8).map((block) => 20_000 + 10 * block);
  forAll([fc.array(port), fc.option(port)], (taken, previous) => {
    const chosen = choosePort(new Set(taken), previous);
    expect(taken.filter((other) => Math.abs(other - chosen) < 10)).toEqual([]);
    expect(chosen === previous).toBe(previous !== null && !taken.includes(previous));
  });
});
