import fc from 'fast-check';
import {fleetMaker} from '../../support/fleet.ts';
import {agentWithWork, commitsOn, editIn} from '../../support/landing.ts';

const makeFleet = fleetMaker();

/** An agent that has committed `lamp` and `debug`. `land` gives the outcome and the files of the target. */
async function setUp() {
  const fleet = makeFleet();
  const agent = await agentWithWork(fleet, 'keeper', {lamp: '1\n', debug: '1\n'});
  const inAgent = (...args) => fleet.git(args, agent.checkout);
  async function land() {
    const order = fleet.client.call('agent.reintegrate', {agent: 'keeper', wait: true});
    const {status} = await order.catch(({body}) => body.landing);
    return `${status}: ${fleet.git(['ls-tree', '--name-only', 'main']).replaceAll('\n', ' ')}`;
  }
  function dropDebug(...flags) {
    inAgent('rm', 'debug');
    inAgent('commit', '--message', 'Drop it', ...flags);
  }
  return {fleet, agent, inAgent, land, dropDebug};
}

test('an amend of work that has landed is rejected, and lands once it has been rebased and looked over', async () => {
  const {fleet, land, dropDebug} = await setUp();
  await land();
  dropDebug('--amend');
  expect(await land()).toBe('rejected: README.md debug lamp');
  expect((await fleet.agent('keeper')).landing).toMatchObject({cause: 'conflict', files: ['debug', 'lamp']});

  await fleet.json(['agent', 'rebase', 'keeper']);
  dropDebug();
  expect(await land()).toBe('landed: README.md lamp');
});

test('work that the operator has reverted comes back neither with a new commit nor with an amend', async () => {
  const {fleet, agent, inAgent, land} = await setUp();
  await land();
  fleet.git(['revert', '--no-edit', 'HEAD']);
  fleet.commit({more: '1\n'}, agent.checkout);
  expect(await land()).toBe('landed: README.md more');

  editIn(fleet, agent, {more: '2\n'});
  inAgent('commit', '--all', '--amend', '--no-edit');
  expect(await land()).toBe('rejected: README.md more');
});

test('an agent that starts afresh from an old target takes nothing back, and is warned of what it leaves', async () => {
  const {fleet, agent, inAgent, land} = await setUp();
  await land();
  inAgent('switch', '--create', 'afresh', 'origin/main');
  fleet.commit({other: '1\n'}, agent.checkout);
  expect((await fleet.json(['landing', 'plan', 'keeper'])).warnings).toEqual([
    expect.stringContaining('1 commit on its own branch'),
  ]);
  expect(await land()).toBe('landed: README.md debug lamp other');
});

test('a deletion lands after the agent has merged a target from before its landing', async () => {
  const {fleet, inAgent, land, dropDebug} = await setUp();
  fleet.commit({other: '1\n'});
  await fleet.json(['agent', 'conflicts']);
  inAgent('fetch', 'origin');
  await land();
  inAgent('merge', '--no-edit', 'origin/main');
  dropDebug();
  expect((await fleet.json(['agent', 'diff', 'keeper'])).files).toMatchObject([{path: 'debug', status: 'deleted'}]);
  expect(await land()).toBe('landed: README.md lamp other');
});

test('a deletion lands after the operator has rebased the target, and again after they have rewound it', async () => {
  const {fleet, land, dropDebug} = await setUp();
  fleet.git(['switch', '--create', 'upstream']);
  fleet.commit({other: '1\n'});
  fleet.git(['switch', 'main']);
  await land();
  fleet.git(['rebase', 'upstream']);
  dropDebug();
  expect(await land()).toBe('landed: README.md lamp other');

  fleet.git(['reset', '--hard', 'HEAD~1']);
  await fleet.untilAgent('keeper', ({changes}) => changes.files === 1);
  expect(await land()).toBe('landed: README.md lamp other');
});

test('an agent that has rebased onto its own landing has that work again when the operator rewinds it', async () => {
  const {fleet, land} = await setUp();
  await land();
  await fleet.json(['agent', 'rebase', 'keeper']);
  await fleet.json(['agent', 'stop', 'keeper']);
  fleet.git(['reset', '--hard', 'HEAD~1']);
  expect((await fleet.json(['prune', 'run'])).removed).toEqual([]);
  expect(await land()).toBe('landed: README.md debug lamp');
});

test('a commit that the agent has pulled, and the operator has dropped since, does not come back', async () => {
  const {fleet, inAgent, land} = await setUp();
  fleet.commit({secret: '1\n'});
  await fleet.json(['agent', 'conflicts']);
  inAgent('pull', '--rebase', 'origin', 'main');
  await fleet.json(['agent', 'diff', 'keeper']);
  fleet.git(['reset', '--hard', 'HEAD~1']);
  expect(await land()).toBe('landed: README.md debug lamp');
});

test('commits that the operator has merged by hand and rewound, or the agent has pushed, are still its work', async () => {
  const {fleet, agent, inAgent, land} = await setUp();
  fleet.git(['pull', agent.checkout]);
  await fleet.json(['agent', 'conflicts']);
  fleet.git(['reset', '--hard', 'HEAD~1']);
  await fleet.json(['agent', 'conflicts']);
  fleet.commit({more: '1\n'}, agent.checkout);
  inAgent('push', 'origin', 'HEAD:main');
  expect(await land()).toBe('landed: README.md debug lamp more');
});

test.each([5, 10, 18])(
  "whatever the agent and the operator do between landings, the agent's files arrive as it has them (%i)",
  async (seed) => {
    const {fleet, agent, inAgent, land} = await setUp();
    const OWN = ['lamp', 'debug', 'lens'];
    const fetchTarget = () => fleet.client.call('agent.conflicts', {});
    const steps = {
      write: (file, turn) => fleet.commit({[file]: `${turn}\n`}, agent.checkout),
      remove(file) {
        inAgent('rm', '--ignore-unmatch', file);
        fleet.commit({}, agent.checkout);
      },
      fetch: () => fetchTarget().then(() => inAgent('fetch', 'origin')),
      merge() {
        try {
          inAgent('merge', '--no-edit', '--strategy-option=ours', 'origin/main');
        } catch {
          // One side has deleted a file that the other has changed.
          inAgent('merge', '--abort');
        }
      },
      rebase: () => fleet.client.call('agent.rebase', {agent: 'keeper'}),
      operatorCommits: (_, turn) => fleet.commit({[`other-${turn}`]: 'x\n'}),
      operatorRewinds: () => commitsOn(fleet).length > 1 && fleet.git(['reset', '--hard', 'HEAD~1']),
      async land() {
        expect(await land()).toMatch(/^(landed|skipped)/);
        expect(fleet.git(['ls-tree', 'main', ...OWN])).toBe(inAgent('ls-tree', 'HEAD', ...OWN));
      },
    };
    const kinds = fc.constantFrom(...Object.keys(steps), 'write', 'land');
    const story = fc.sample(fc.tuple(kinds, fc.constantFrom(...OWN)), {seed, numRuns: 40, unbiased: true});
    for (const [turn, [kind, file]] of [...story, ['land']].entries()) {
      const told = story.slice(0, turn + 1).join(' ');
      await Promise.resolve()
        .then(() => steps[kind](file, turn))
        .catch((error) => Promise.reject(new Error(`${told}\n${error.message}`)));
    }
  },
);
