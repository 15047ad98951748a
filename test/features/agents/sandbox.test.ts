import {chmodSync, existsSync, readFileSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, changesOf, readAgentFile, runToEnd, sessionOf, typeLine, untilResult} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {profile, saveProfile} from '../../support/profiles.ts';

const makeFleet = fleetMaker();
const onLinux = process.platform === 'linux' ? test : test.skip;

const WALLED = ['--profile', 'walled'];
/** Runs each line that it is given, and says how it ended. */
const OBEYS =
  'while read -r name line; do sh -c "$line" >"$HOME/out" 2>&1; echo "exit $?" >>"$HOME/out"; cp "$HOME/out" "$CACO_RESULT_DIR/new"; mv "$CACO_RESULT_DIR/new" "$CACO_RESULT_DIR/$name"; done';

function newFleet({config = '', ...options} = {}) {
  const fleet = makeFleet(options);
  fleet.allowProgram('bwrap');
  fleet.configure(`sandbox: {readable: [${fleet.bin}]}\n${config}`);
  saveProfile(fleet, 'walled', profile('sandbox: true'));
  return fleet;
}

let asked = 0;
function inside(fleet, agent, line) {
  const name = `answer-${++asked}`;
  typeLine(fleet, agent, `${name} ${line}`);
  return untilResult(agent, name);
}

onLinux(
  "it writes only its own checkout and state, and sees no file of the operator's or another agent's",
  async () => {
    const fleet = newFleet();
    const diary = fleet.write(join(fleet.home, 'diary'), 'the lamp is low');
    const neighbour = await runToEnd(fleet, 'neighbour', 'echo "the tide is high" >tides');
    expect(await changesOf(fleet, neighbour)).toEqual({tides: 'added'});
    const agent = await fleet.spawn('keeper', OBEYS, WALLED);
    expect(agent).toMatchObject({sandboxed: true, checkout_type: 'full', warnings: []});

    const {pid} = (await fleet.json(['status'])).daemon;
    const hidden = [
      diary,
      join(fleet.repository, 'README.md'),
      join(neighbour.checkout, 'tides'),
      `/proc/${pid}/environ`,
    ];
    hidden.push(
      ...['operator.token', 'caco.db', 'tmux-1.sock', 'config.yaml'].map((name) => join(fleet.stateFolder, name)),
    );
    hidden.push(agentFile(agent, 'init.sh'));
    for (const path of hidden) {
      expect({path, isThere: existsSync(path)}).toEqual({path, isThere: true});
      expect(await inside(fleet, agent, `ls ${path}`)).toContain('No such file');
    }
    const objects = await inside(fleet, agent, 'git cat-file --batch-all-objects --batch | tr -cd "[:print:]\\n"');
    expect(objects).toContain('# Lighthouse');
    expect(objects).not.toContain('the tide is high');

    const shim = join(fleet.stateFolder, 'bin/caco');
    for (const path of ['/usr/left', '/left', shim, fleet.launcher, '$CACO_RUN_DIR/env.sh', '$CACO_RUN_DIR/exit']) {
      expect(await inside(fleet, agent, `touch ${path}`)).toContain('Read-only file system');
    }
    await inside(fleet, agent, `mkdir -p ${fleet.home}; echo scribble >${diary}`);
    expect(readFileSync(diary, 'utf8')).toBe('the lamp is low');

    expect(await inside(fleet, agent, 'echo oil >stores && git add . && git commit -qm Oil')).toBe('exit 0');
    fleet.commit({lens: 'polished'});
    expect(await inside(fleet, agent, 'caco agent rebase && cat lens')).toMatch(/polishedexit 0$/);
    await fleet.json(['agent', 'complete', 'keeper', '--wait']);
    expect(fleet.git(['show', 'main:stores'])).toBe('oil');
  },
);

onLinux('through the daemon it reaches only itself, also after a restart and from an odd state folder', async () => {
  const fleet = newFleet({stateName: "the keeper's state"});
  await fleet.spawn('neighbour');
  const agent = await fleet.spawn('keeper', OBEYS, ['--sandbox']);
  await fleet.killDaemon();
  await fleet.json(['daemon', 'start']);

  expect(await inside(fleet, agent, 'caco agent status set Trimming')).toMatch(/exit 0$/);
  expect(await fleet.agent('keeper')).toMatchObject({note: 'Trimming'});
  expect(await inside(fleet, agent, 'caco agent status')).toMatch(/^sandbox +bubblewrap$/m);
  for (const command of [
    'agent diff neighbour',
    'agent logs neighbour',
    'msg send neighbour --body Ahoy',
    'feed',
    'search tide',
  ]) {
    expect(await inside(fleet, agent, `caco --json ${command}`)).toMatch(/"forbidden".*sandboxed/);
  }
  expect(await inside(fleet, agent, 'CACO_TOKEN= caco agent stop neighbour')).not.toMatch(/exit 0$/);
  expect(await fleet.agent('neighbour')).toMatchObject({state: 'running'});
});

onLinux(
  'it takes Ctrl+C, a pause and a stop as any agent does, and keeps its home and its sandbox on a resume',
  async () => {
    const fleet = newFleet({config: 'projects: [{name: lighthouse, checkout_bootstrap: "ls /proc >$HOME/bootstrap"}]'});
    const traps = `trap 'echo interrupted' INT; trap 'sleep 0.2; echo saved >~/log; exit' TERM`;
    const agent = await fleet.spawn(
      'keeper',
      `${traps}; cat ~/log; echo "pid $$"; while :; do sleep 0.1; done`,
      WALLED,
    );
    await fleet.untilOutput('keeper', 'pid 2');
    expect(readAgentFile(agent, 'home/bootstrap').match(/^\d+$/gm).length).toBeLessThan(4);

    fleet.tmux('send-keys', '-t', `=${sessionOf(agent)}:`, 'C-c');
    await fleet.untilOutput('keeper', 'interrupted');
    expect(await fleet.json(['agent', 'pause', 'keeper'])).toMatchObject({state: 'paused'});
    expect(await fleet.json(['agent', 'resume', 'keeper'])).toMatchObject({state: 'running', run_id: agent.run_id});
    await fleet.json(['agent', 'stop', 'keeper']);

    saveProfile(fleet, 'walled', profile('sandbox: false'));
    expect(await fleet.json(['agent', 'resume', 'keeper'])).toMatchObject({sandboxed: true});
    await fleet.untilOutput('keeper', 'saved\npid 2');
  },
);

onLinux("its CLI gets its own sign-in files and none of another's, and a login that it renews is kept", async () => {
  const fleet = newFleet();
  const files = {
    '.claude/.credentials.json': '{"token": "first"}',
    '.claude.json': '\ufeff{"oauthAccount": "keeper",\r\n"projects": {"/secret/plans": {}}}',
    '.claude/history.jsonl': 'old talk',
    '.codex/auth.json': 'another login',
  };
  for (const [name, text] of Object.entries(files)) fleet.write(join(fleet.home, name), text);
  const script =
    'cat ~/.claude.json ~/.claude/.c* ~/.claude/h* ~/.codex/*; echo renewed >~/.claude/.credentials.json; echo over; exec cat';
  const program = fleet.write(join(fleet.home, 'node_modules/claude/cli'), `#!/bin/sh\n${script}\n`);
  chmodSync(program, 0o755);
  symlinkSync(program, join(fleet.bin, 'claude'));

  await fleet.json(['agent', 'new', '--name=keeper', '--type=claude', '--goal=Look round', '--async', ...WALLED]);
  const shown = await fleet.untilOutput('keeper', 'over');
  expect(shown).toMatch(/"oauthAccount": "keeper".*"first"/s);
  expect(shown).not.toMatch(/secret|old talk|another login/);
  expect(readFileSync(join(fleet.home, '.claude/.credentials.json'), 'utf8')).toContain('first');

  await fleet.json(['agent', 'stop', 'keeper']);
  await fleet.json(['agent', 'resume', 'keeper', '--async']);
  await fleet.untilOutput('keeper', 'renewed');
});

onLinux('a checkout that borrows objects works, with a warning, and a late sandbox is said not to hold', async () => {
  const fleet = newFleet();
  const flags = [...WALLED, '--checkout-type', 'worktree'];
  const agent = await runToEnd(fleet, 'keeper', 'git commit --allow-empty -m Nothing', flags);
  expect(agent.warnings).toEqual([expect.stringContaining("other agents' checkpoints")]);
  await runToEnd(fleet, 'watcher', 'git log; ! touch note', [...WALLED, '--checkout-type', 'read_only_symlink']);

  saveProfile(fleet, 'late', profile('sandbox: false'));
  await fleet.spawn('free', 'exec cat', ['--profile', 'late']);
  saveProfile(fleet, 'late', profile('Sandbox: true'));
  await fleet.json(['agent', 'refresh', 'free']);
  expect(await fleet.agent('free')).toMatchObject({
    sandboxed: false,
    warnings: [expect.stringContaining('Not enforced: sandbox')],
  });
});

onLinux('where there is no sandbox to be had, the spawn is refused with the reason', async () => {
  const fleet = makeFleet();
  const spawn = ['agent', 'new', '--sandbox', '--command', 'true'];
  expect(await fleet.refusal(spawn)).toMatchObject({
    code: 'sandbox_unavailable',
    message: expect.stringContaining('not on PATH'),
  });
  fleet.installScript('bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
  expect(await fleet.refusal(spawn)).toMatchObject({
    code: 'sandbox_unavailable',
    message: expect.stringContaining('uid map'),
  });
  expect(await fleet.json(['agent', 'list'])).toEqual([]);
});
