import {existsSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {readAgentFile} from '../../support/agents.ts';
import {filesBelow} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {closedGate} from '../../support/gate.ts';
import {messagesOf, untilChoices} from '../../support/inbox.ts';
import {agentWithWork, commitsOn, configureProject, editIn, untilLanding} from '../../support/landing.ts';
import {isAlive} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();
const landings = (fleet) => fleet.client.call('landing.list', {});

test('work that is behind lands as one checked commit, and the agent ends with its checkout untouched', async () => {
  const fleet = makeFleet();
  configureProject(fleet, {integration: {check: 'cat lamp.txt later.txt; git rev-parse HEAD'}});
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'}, ['--goal', 'Light the lamp']);
  fleet.commit({'log.txt': 'dusk\n'}, agent.checkout);
  fleet.commit({'later.txt': 'from the operator\n'});
  const [before, head] = [filesBelow(agent.checkout), fleet.git(['rev-parse', 'HEAD'], agent.checkout)];

  const landing = await fleet.json(['agent', 'complete', 'keeper', '--wait']);
  expect(landing).toMatchObject({status: 'landed', commit: fleet.git(['rev-parse', 'main']), head, mode: 'direct'});
  expect(commitsOn(fleet)).toHaveLength(3);
  expect(fleet.git(['log', '-1', '--format=%an %s%n%(trailers:only)'])).toBe(
    `Test Light the lamp\nCaco-Agent: ${agent.full_id}\nCaco-Branch: ${agent.branch}\nCaco-Head: ${head}`,
  );
  expect(fleet.git(['status', '--porcelain'])).toBe('');
  expect((await fleet.json(['landing', 'log', 'keeper'])).text).toContain(
    `lit\nfrom the operator\n${landing.commit}\n`,
  );

  const ended = await fleet.untilAgent('keeper', ({changes}) => changes.files === 0);
  expect(ended).toMatchObject({state: 'completed', pid: null, reason: `landed ${landing.commit.slice(0, 7)} on main`});
  expect(filesBelow(agent.checkout)).toEqual(before);
  expect(JSON.parse(readAgentFile(agent, 'result/status.json'))).toMatchObject({
    reintegration: {commit: landing.commit},
  });
});

test('twenty complete at once: eighteen land, two go back, and the check passes on every commit', async () => {
  const fleet = makeFleet();
  const check = 'if [ -e oil.txt ] && [ -e gas.txt ]; then echo "a lamp has one fuel"; exit 1; fi';
  configureProject(fleet, {integration: {check, approval: 'auto'}});
  const go = closedGate(fleet);
  const work = ['echo red >README.md', 'echo green >README.md', 'echo >oil.txt', 'echo >gas.txt'];
  while (work.length < 20) work.push(`echo >step-${work.length}.txt`);
  const script = (edit) =>
    `${edit}; git add -A; git commit -qm Work; echo ready; ${go.wait}; caco agent complete; exec cat`;
  const agents = [];
  for (const [index, edit] of work.entries()) {
    const order = {name: `a${index}`, command: script(edit), cwd: fleet.repository, environment: fleet.environment};
    agents.push(
      index === 0 ? await fleet.spawn(order.name, order.command) : await fleet.client.call('agent.new', order),
    );
  }
  for (const {id} of agents) await fleet.untilOutput(id, 'ready');

  go.open();
  const finished = async () => (await landings(fleet)).filter(({position}) => position === null).length;
  for (let amount = 1; amount <= 20; amount += 1)
    await until(`${amount} outcomes`, async () => (await finished()) >= amount);
  const outcomes = [];
  for (const {id} of agents)
    outcomes.push(await fleet.untilAgent(id, ({state}) => ['completed', 'recovering'].includes(state)));

  const [first, second, ...others] = outcomes.filter(({state}) => state === 'recovering');
  expect([first.landing.cause, second.landing.cause, others]).toEqual(['conflict', 'check_failed', []]);
  expect((await messagesOf(fleet, first))[0].body).toMatch(/conflicts with main in README.md.*caco agent rebase/s);
  expect((await messagesOf(fleet, second))[0].body).toContain('\na lamp has one fuel\n');

  const commits = commitsOn(fleet).slice(1);
  expect(commits.toSorted()).toEqual(outcomes.flatMap(({landing}) => landing.commit ?? []).toSorted());
  expect(commits).toHaveLength(18);
  const fuelsAt = (commit) => fleet.git(['ls-tree', '--name-only', commit]).match(/oil|gas/g) ?? [];
  expect(commits.filter((commit) => fuelsAt(commit).length > 1)).toEqual([]);
}, 240_000);

test('F12: a target that moves during the checks is built on and checked again', async () => {
  const fleet = makeFleet();
  const gate = closedGate(fleet);
  configureProject(fleet, {integration: {check: `git rev-parse HEAD >>${fleet.folder}/checked; ${gate.wait}`}});
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  await fleet.json(['agent', 'reintegrate', 'keeper']);
  await gate.reached();
  fleet.commit({'meanwhile.txt': 'x\n'});
  gate.open();

  const {commit} = await untilLanding(fleet, agent, 'landed');
  const checked = readFileSync(join(fleet.folder, 'checked'), 'utf8').trim().split('\n');
  expect(checked).toEqual([expect.not.stringContaining(commit), commit]);
  expect(commitsOn(fleet)).toHaveLength(3);
  expect(fleet.git(['ls-tree', '--name-only', 'main'])).toBe('README.md\nlamp.txt\nmeanwhile.txt');
});

test('a check that failed on a target which was mended meanwhile runs again', async () => {
  const fleet = makeFleet();
  const gate = closedGate(fleet);
  configureProject(fleet, {integration: {check: `${gate.wait}; [ -e mended.txt ]`}});
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  await fleet.json(['agent', 'reintegrate', 'keeper']);
  await gate.reached();
  fleet.commit({'mended.txt': 'x\n'});
  gate.open();
  expect(await untilLanding(fleet, agent, 'landed')).toMatchObject({attempt: 1});
});

test('F12: a check that hangs is ended with all that it started, and the queue moves on', async () => {
  const fleet = makeFleet();
  const pidFile = join(fleet.folder, 'pid');
  const hang = `setsid sh -c 'echo $$ >${pidFile}; exec sleep 600' & echo stuck; wait`;
  configureProject(fleet, {integration: {check: `if [ -e hang ]; then ${hang}; fi`, check_timeout_secs: 2}});
  const slow = await agentWithWork(fleet, 'slow', {hang: ''});
  await agentWithWork(fleet, 'quick', {'lamp.txt': 'lit\n'});

  await fleet.json(['agent', 'complete', 'slow']);
  expect(await fleet.json(['agent', 'complete', 'quick', '--wait'])).toMatchObject({status: 'landed'});
  expect(await untilLanding(fleet, slow, 'rejected')).toMatchObject({reason: 'integration.check did not finish in 2s'});
  expect((await messagesOf(fleet, slow))[0].body).toContain('\nstuck\n');
  expect(isAlive(Number(readFileSync(pidFile, 'utf8')))).toBe(false);
});

test('the operator watches a check, reorders the queue, cancels, and tries again', async () => {
  const fleet = makeFleet();
  const gate = closedGate(fleet);
  configureProject(fleet, {integration: {check: `echo "checking $CACO_AGENT_ID"; ${gate.wait}`}});
  const agents = [];
  for (const name of ['one', 'two', 'three']) {
    agents.push(await agentWithWork(fleet, name, {[name]: 'x\n'}));
    await fleet.json(['agent', 'reintegrate', name]);
  }
  const live = async () => (await fleet.client.call('landing.log', {landing: 'one'})).text;
  await until('live output', async () => (await live()).includes(`\nchecking ${agents[0].id}`));

  expect(await fleet.json(['landing', 'move', 'three', '--position', '1'])).toMatchObject({position: 2});
  expect((await landings(fleet)).map(({agent_name: name}) => name)).toEqual(['one', 'three', 'two']);
  expect(await fleet.refusal(['landing', 'retry', 'one'])).toMatchObject({code: 'landing_invalid_status'});
  expect(await fleet.refusal(['agent', 'reintegrate', 'two', '--wait', '--wait-secs', '0'])).toMatchObject({
    code: 'landing_unfinished',
    landing: {position: 3},
  });
  await fleet.json(['landing', 'cancel', 'one']);
  await untilLanding(fleet, agents[2], 'checking');

  gate.open();
  await fleet.json(['landing', 'retry', 'one', '--wait']);
  expect(fleet.git(['log', '--reverse', '--name-only', '--format=', 'main'])).toBe('README.md\nthree\ntwo\none');
  expect((await fleet.run(['landing', 'list'])).stdout).toMatch(/one +lighthouse:main +cancelled/);
});

test('an agent that stays lands again and again, also on the very lines that it landed before', async () => {
  const fleet = makeFleet();
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'dim\n'});
  const land = () => fleet.json(['agent', 'reintegrate', 'keeper', '--wait']);
  await land();
  expect(await land()).toMatchObject({status: 'skipped', commit: null});

  fleet.commit({'lamp.txt': 'bright\n'}, agent.checkout);
  expect((await fleet.json(['agent', 'diff', 'keeper'])).patch).toContain('-dim\n+bright');
  expect(await fleet.json(['agent', 'conflicts'])).toEqual([]);
  await land();
  expect([fleet.git(['show', 'main:lamp.txt']), commitsOn(fleet).length]).toEqual(['bright', 3]);
  expect(await fleet.agent('keeper')).toMatchObject({state: 'running'});

  // Work that is taken off the target has not landed.
  fleet.git(['reset', '--hard', 'HEAD~2']);
  await land();
  expect([fleet.git(['show', 'main:lamp.txt']), commitsOn(fleet).length]).toEqual(['bright', 2]);
});

test('a commit that the operator has dropped from the target does not come back with an agent', async () => {
  const fleet = makeFleet();
  fleet.commit({'secret.txt': 'oops\n'});
  await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  fleet.git(['reset', '--hard', 'HEAD~1']);
  await fleet.json(['agent', 'complete', 'keeper', '--wait']);
  expect(fleet.git(['ls-tree', '--name-only', 'main'])).toBe('README.md\nlamp.txt');
});

test('uncommitted work is refused by name, and --commit commits it in the checkout and lands it', async () => {
  const fleet = makeFleet();
  const agent = await fleet.spawn('keeper');
  editIn(fleet, agent, {'README.md': 'edited\n', '$(touch x) -n.txt': 'new\n'});
  const files = ['$(touch x) -n.txt', 'README.md'];
  expect(await fleet.refusal(['agent', 'complete', 'keeper'])).toMatchObject({code: 'checkout_dirty', files});
  expect(await fleet.json(['landing', 'plan', 'keeper'])).toMatchObject({
    uncommitted: files,
    checks: [],
    mode: 'direct',
  });

  await fleet.json(['agent', 'complete', 'keeper', '--commit', '--message', '--Tidy `up`', '--wait']);
  expect(fleet.git(['log', '-1', '--name-only', '--format=%s'])).toBe(`--Tidy \`up\`\n\n${files.join('\n')}`);
  expect(fleet.git(['status', '--porcelain'], agent.checkout)).toBe('');
});

test('C2: a discard takes a landing out of the queue, and a restore brings back all of it', async () => {
  const fleet = makeFleet();
  const gate = closedGate(fleet);
  configureProject(fleet, {integration: {check: gate.wait}});
  const first = await agentWithWork(fleet, 'first', {'first.txt': 'x\n'});
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  for (const name of ['first', 'keeper']) await fleet.json(['agent', 'reintegrate', name]);
  editIn(fleet, agent, {'README.md': 'edited\n', 'draft.txt': 'half\n'});

  await fleet.json(['agent', 'discard', 'keeper']);
  gate.open();
  await untilLanding(fleet, first, 'landed');
  expect(await fleet.agent('keeper')).toMatchObject({landing: {status: 'cancelled'}});
  expect(await fleet.refusal(['agent', 'complete', 'keeper'])).toMatchObject({code: 'agent_invalid_state'});
  expect(existsSync(join(fleet.repository, 'lamp.txt'))).toBe(false);

  await fleet.killDaemon();
  await fleet.json(['agent', 'restore', 'keeper']);
  await untilLanding(fleet, agent, 'landed');
  expect(fleet.git(['ls-tree', '--name-only', 'main'])).toBe('README.md\nfirst.txt\nlamp.txt');
  expect(fleet.git(['status', '--porcelain'], agent.checkout)).toBe('M README.md\n?? draft.txt');
});

test('the work of an agent that has ended lands too, and its rejection goes to the inbox', async () => {
  const fleet = makeFleet();
  configureProject(fleet, {integration: {check: 'echo "no oil"; [ -e oil.txt ]'}});
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  await fleet.json(['agent', 'stop', 'keeper']);
  expect(await fleet.refusal(['agent', 'complete', 'keeper', '--wait'])).toMatchObject({
    code: 'landing_rejected',
    exitCode: 1,
    log: expect.stringContaining('\nno oil\n'),
  });

  const [choice] = await untilChoices(fleet);
  expect(choice).toMatchObject({kind: 'escalation', options: ['Try again, with its latest commit', 'Leave it']});
  fleet.commit({'oil.txt': 'full\n'}, agent.checkout);
  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  await fleet.untilAgent('keeper', 'completed');
  expect(commitsOn(fleet)).toHaveLength(2);
});

test('conflict markers from a stash and a nested repository are refused, and a repeated order is no new landing', async () => {
  const fleet = makeFleet();
  const agent = await fleet.spawn('keeper');
  const land = ['agent', 'complete', 'keeper', '--commit', '--wait'];
  editIn(fleet, agent, {'README.md': 'stashed\n'});
  fleet.git(['stash'], agent.checkout);
  fleet.commit({'README.md': 'committed\n'}, agent.checkout);
  expect(() => fleet.git(['stash', 'pop'], agent.checkout)).toThrow();
  expect(await fleet.refusal(land)).toMatchObject({code: 'checkout_busy', files: ['README.md']});

  fleet.git(['reset', '--hard'], agent.checkout);
  fleet.git(['init', 'wéb'], agent.checkout);
  editIn(fleet, agent, {'wéb/app.js': 'x\n'});
  expect(await fleet.refusal(land)).toMatchObject({code: 'nested_repository', files: ['wéb/']});

  rmSync(join(agent.checkout, 'wéb/.git'), {recursive: true});
  const {id} = await fleet.json(land);
  expect([existsSync(join(fleet.repository, 'wéb/app.js')), (await fleet.json(land)).id]).toEqual([true, id]);
});

test('an agent is still putting its work right after `caco down` and `caco up`', async () => {
  const fleet = makeFleet();
  await agentWithWork(fleet, 'keeper', {'README.md': 'mine\n'});
  fleet.commit({'README.md': 'theirs\n'});
  await fleet.refusal(['agent', 'complete', 'keeper', '--wait']);
  await fleet.json(['restart']);
  expect(await fleet.agent('keeper')).toMatchObject({state: 'recovering'});
});
