import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {fleetMaker} from '../support/fleet.ts';

const newFleet = fleetMaker();

const BAD = 'node: atlas\nconcurrency:\n  max_agents: many\n';

test('a bad edit keeps the last good config and the daemon that has it, until it is corrected', async () => {
  const fleet = newFleet();
  fleet.configure('node: beacon\nconcurrency: {max_agents: 0}');
  const {daemon} = await fleet.json(['status']);

  const file = fleet.configure(BAD);
  const error = expect.stringContaining(`${file}:3: concurrency.max_agents: `);
  expect(await fleet.spawn('keeper')).toMatchObject({node: 'beacon', state: 'pending'});
  expect(await fleet.refusal(['restart'])).toMatchObject({code: 'config_invalid', message: error});
  expect(await fleet.json(['status'])).toMatchObject({daemon, config_error: error});

  fleet.configure('node: beacon');
  await fleet.untilAgent('keeper', 'running');
  expect(await fleet.json(['status'])).toMatchObject({config_error: null});
  const kinds = (await fleet.json(['feed'])).map(({kind}) => kind);
  expect(kinds.filter((kind) => kind.startsWith('config.'))).toEqual(['config.rejected', 'config.reloaded']);
});

test('a daemon does not start on a bad config', async () => {
  const fleet = newFleet();
  fleet.configure(BAD);
  expect(await fleet.refusal(['status'])).toMatchObject({code: 'config_invalid', exitCode: 1});
  expect(existsSync(join(fleet.stateFolder, 'caco.db'))).toBe(false);
});

test('a project that config.yaml declares comes and goes with it, and a clone of it is that project', async () => {
  const fleet = newFleet();
  const clone = join(fleet.folder, 'clone');
  fleet.git(['clone', fleet.repository, clone]);
  fleet.configure(`projects: [{name: beacon, remote: ${fleet.repository}}]`);

  const agent = await fleet.json(['agent', 'new', '--command', 'exec cat'], {cwd: clone});
  expect(agent).toMatchObject({project: 'beacon', state: 'running'});
  expect(await fleet.refusal(['project', 'remove', 'beacon'])).toMatchObject({code: 'project_in_use'});

  fleet.configure('');
  expect(await fleet.json(['project', 'list'])).toEqual([]);
  expect(await fleet.json(['agent', 'stop', agent.id])).toMatchObject({state: 'stopped', warnings: []});
});

test('`config validate` checks both files and is strict on request, and `config show` fills in defaults', async () => {
  const fleet = newFleet();
  const own = fleet.configure('node: atlas\ncolour: red\n');
  const shared = fleet.write('.cacophony/project.yaml', 'checkout_bootstrap: npm ci\n');
  const warning = expect.stringContaining(`${own}:2: colour: `);

  expect(await fleet.json(['config', 'validate'])).toEqual({files: [own, shared], warnings: [warning]});
  expect(await fleet.refusal(['config', 'validate', '--strict'])).toMatchObject({errors: [warning], exitCode: 1});
  expect(await fleet.json(['config', 'show'])).toMatchObject({node: 'atlas', agents: {stop_grace_secs: 5}});
  expect(existsSync(join(fleet.stateFolder, 'daemon.lock'))).toBe(false);

  fleet.commit({'.cacophony/project.yaml': '\nconcurrency: {max_agents: -1}\n'});
  const {message} = await fleet.refusal(['agent', 'new', '--command', 'true']);
  expect(message).toMatch(/^\.cacophony\/project\.yaml:2: concurrency\.max_agents: /);
});

test("a declaration's keys are checked like any other, and its variables are not shown", async () => {
  const fleet = newFleet();
  fleet.configure(
    'agents:\n  persistent:\n    keeper:\n      restrat: never\n      Restart-Backoff-Secs: 5\n      env: {PASS: plainword}\n',
  );
  const {warnings} = await fleet.json(['config', 'validate']);
  expect(warnings).toEqual([expect.stringMatching(/:4: agents\.persistent\.keeper\.restrat: .*no such key/)]);
  const {keeper} = (await fleet.json(['config', 'show'])).agents.persistent;
  expect(keeper).toMatchObject({restart_backoff_secs: 5, env: {PASS: '***'}});
});

test("`config show` hides the password in a remote's address", async () => {
  const fleet = newFleet();
  fleet.configure(
    'projects: [{name: lighthouse, remotes: [{name: fork, url: "https://me:hunter2@example.com/a.git"}]}]',
  );
  const {stdout} = await fleet.run(['config', 'show']);
  expect([stdout.includes('example.com/a.git'), stdout.includes('hunter2')]).toEqual([true, false]);
});
