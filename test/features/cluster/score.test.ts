import fc from 'fast-check';
import {choose, judge} from '../../../src/features/cluster/placement/score.ts';
import {forAll} from '../../support/seeded.ts';

const node = (name, more = {}) => ({
  ...{name, isSelf: false, isReachable: true, draining: false, preferred: false, agents: 0, max_agents: null},
  ...{cores: 8, load: 0, free_memory_mb: 8000, memory_mb: 16_000, labels: [], runtimes: ['command'], projects: []},
  ...more,
});
const placed = (nodes, wants = {}) => choose(judge(nodes, wants))[0];

test.each([
  ['more room', {agents: 4}],
  ['less load', {load: 6}],
  ['more free memory', {free_memory_mb: 1000}],
])('of two nodes, the one with %s wins', (_, burden) => {
  expect(placed([node('atlas', {isSelf: true, ...burden}), node('borealis')])).toEqual({
    node: 'borealis',
    reason: 'highest_score',
  });
});

test('each reason is given where it holds, and a tie stays on this node', () => {
  const [atlas, full] = [node('atlas'), {agents: 2, max_agents: 2}];
  expect(placed([atlas, node('zephyr', {isSelf: true})])).toEqual({node: 'zephyr', reason: 'highest_score'});
  expect(placed([atlas, node('borealis', full)])).toEqual({node: 'atlas', reason: 'only_eligible_node'});
  expect(placed([atlas, node('borealis', {agents: 9, preferred: true})])).toEqual({
    node: 'borealis',
    reason: 'operator_preferred',
  });
  expect(placed([node('atlas', full), node('zephyr', {...full, isSelf: true})])).toEqual({
    node: 'zephyr',
    reason: 'fleet_fallback',
  });
});

test('an ineligible node carries every one of its reasons', () => {
  const projects = [{name: 'lighthouse', home: 'borealis'}];
  const worst = node('borealis', {isReachable: false, draining: true, max_agents: 0, projects});
  const wants = {type: 'codex', labels: ['gpu'], project: {name: 'lighthouse', home: 'atlas'}};
  expect(judge([worst], wants)[0].reasons).toEqual([
    ...['it is out of reach', 'it is drained', 'codex is not installed on it', 'it lacks the label gpu'],
    ...['its lighthouse is another project, at home on borealis', 'it is full, at max_agents 0'],
  ]);
});

test('no node is chosen that cannot run the agent, a full one only last, and the order given does not matter', () => {
  const traits = fc.record({
    ...{isReachable: fc.boolean(), draining: fc.boolean(), preferred: fc.boolean(), labels: fc.subarray(['gpu'])},
    ...{agents: fc.nat(9), max_agents: fc.option(fc.nat(9)), load: fc.nat(20)},
  });
  forAll([fc.array(traits, {maxLength: 6}), fc.subarray(['gpu'])], (all, labels) => {
    const nodes = all.map((more, index) => node(`node-${index}`, more));
    const verdicts = judge(nodes, {labels});
    const chosen = choose(verdicts).map((choice) => nodes.find(({name}) => name === choice.node));
    const isFit = (one) => one.isReachable && !one.draining && labels.every((label) => one.labels.includes(label));
    const fullness = chosen.map(({agents, max_agents: most}) => Number(most !== null && agents >= most));
    expect(new Set(chosen)).toEqual(new Set(nodes.filter(isFit)));
    expect(fullness).toEqual(fullness.toSorted());
    expect(choose(judge(nodes.toReversed(), {labels}))).toEqual(choose(verdicts));
    expect(verdicts.filter(({score}) => !(score >= 0 && score <= 100))).toEqual([]);
  });
});
