import {execFileSync} from 'node:child_process';
import fc from 'fast-check';
import {agentName, projectName} from '../../../daemon-client/catalog/inputs.ts';
import {branchName, nameFromGoal} from '../../../src/features/agents/naming.ts';
import {nameForRemote} from '../../../src/features/checkouts/remotes.ts';
import {awkwardText, forAll} from '../../support/seeded.ts';

test.each([
  ['Please fix the lens in the tower today', 'fix-lens-tower'],
  ['Réparer la lentille', 'réparer-la-lentille'],
  ['../../-rf; !!!', 'rf'],
  ['?!', 'claude'],
  ['Trim the wick', 'trim-wick-3'],
])('the goal %j gives the name %s', (goal, name) => {
  expect(nameFromGoal(goal, 'claude', new Set(['trim-wick', 'trim-wick-2']))).toBe(name);
});

test('any goal gives names that differ, and that the operator could have typed', () => {
  forAll([awkwardText], (goal) => {
    const taken = new Set<string>();
    for (let round = 0; round < 3; round += 1) taken.add(agentName().parse(nameFromGoal(goal, 'claude', taken)));
    expect(taken.size).toBe(3);
  });
});

test('any remote gives a valid project name', () => {
  const remotes = ['git@example.com:team/beacon.git', '/srv/Phare élevé/', '/srv/灯台'];
  expect(remotes.map(nameForRemote)).toEqual(['beacon', 'Phare-eleve', 'project']);
  forAll([awkwardText], (remote) => void projectName().parse(nameForRemote(remote)));
});

test('git accepts the branch of any node and project', () => {
  const name = fc.string({unit: fc.constantFrom('.', '..', '.lock', '-', 'a'), maxLength: 4}).map((end) => `a${end}`);
  const gitAccepts = (node, project) => void execFileSync('git', ['check-ref-format', branchName(node, project, 'f0')]);
  forAll([name, name], gitAccepts, 60);
});
