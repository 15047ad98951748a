import {execFileSync} from 'node:child_process';
import {lstatSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {BorrowedTmux, findTmuxPane} from '../../../src/platform/hosts/tmux/borrowed-tmux.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {HerdrSession, installHerdr} from '../../support/herdr.ts';
import {untilText} from '../../support/hosts.ts';
import {untilChoices, untilMessage} from '../../support/inbox.ts';
import {installLookalike} from '../../support/lookalike.ts';
import {ownTmux} from '../../support/own-tmux.ts';
import {isAlive} from '../../support/processes.ts';
import {KEY, openCaco, openCockpit, pasted} from '../../support/screen.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

async function ownHerdr(fleet) {
  installHerdr(fleet);
  const herdr = new HerdrSession(fleet, 'default');
  await herdr.start();
  await herdr.open('first');
  return {
    async open(cwd, command) {
      const {pane_id: id} = await herdr.open('work', {cwd});
      await herdr.call('pane.send_input', {pane_id: id, text: `exec sh -c '${command}'`, keys: ['enter']});
      return id;
    },
    close: (pane) => herdr.call('pane.close', {pane_id: pane}),
    restart: () => herdr.stop().then(() => herdr.start()),
    inside: (pane) => ({HERDR_SOCKET_PATH: herdr.socket, HERDR_PANE_ID: pane}),
    layout: async () => (await herdr.panes()).map(({terminal_id: id, focused}) => `${id} ${focused}`),
  };
}

/** Changes if any file below the folder is written, added or removed. */
function fingerprint(folder) {
  // The canonical repository has hard links to the objects, whose times git renews there.
  const stamp = (path) => lstatSync(join(folder, path))[/objects\/\w\w\/\w/.test(path) ? 'size' : 'mtimeMs'];
  return readdirSync(folder, {recursive: true}).map((path) => `${path} ${stamp(path)}`);
}

/** Opens a pane that records every byte that it is sent. */
async function openRecorder(fleet, own, name = 'recorder') {
  const file = join(fleet.folder, `${name}.keys`);
  const setUp = `stty raw -echo; printf "\\033[?2004hit listens\\r\\n"; echo $$ >${file}.pid`;
  const pane = await own.open(fleet.repository, `${setUp}; exec cat >${file}`);
  return {pane, pid: Number(await untilText(`${file}.pid`, '\n')), upTo: (end) => untilText(file, end)};
}

describe.each([
  ['tmux', ownTmux],
  ['herdr', ownHerdr],
])('a borrowed %s pane', (host, setUp) => {
  test('is watched, asked and answered, and nothing that Caco does touches it or its checkout', async () => {
    const fleet = installLookalike(newFleet({parent: '/tmp'}));
    const own = await setUp(fleet);
    const folder = join(fleet.folder, 'feature');
    fleet.git(['worktree', 'add', '-b', 'feature', folder]);
    fleet.commit({'lamp/lit.txt': 'lit\n'}, folder);
    fleet.write(join(folder, 'draft.txt'), 'not committed\n');
    const settings = fleet.write(
      join(fleet.home, 'settings.json'),
      '{"hooks":{"Stop":[{"hooks":[{"command":"cat >/dev/null"}]}]}}',
    );
    const start = `echo $$ >${fleet.home}/pid; CACO_RESULT_DIR=${fleet.home} exec claude --settings ${settings} --session-id own`;
    const pane = await own.open(join(folder, 'lamp'), start);
    const pid = Number(await untilText(join(fleet.home, 'pid'), '\n'));
    await until('claude to run', () => execFileSync('ps', ['-o', 'args=', String(pid)]).includes('claude.js'));
    const state = async () => [fingerprint(folder), fingerprint(fleet.repository), await own.layout()];
    const before = await state();

    const agent = await fleet.json(['agent', 'register', pane, '--name', 'mine'], {cwd: fleet.folder});
    expect(agent).toMatchObject({state: 'running', type: 'claude', host, borrowed: true, project: 'lighthouse'});
    expect(agent).toMatchObject({checkout: folder, checkout_type: 'borrowed', branch: 'feature', base: 'main'});
    expect((await fleet.json(['agent', 'diff', 'mine'])).files.map(({path}) => path)).toEqual([
      'draft.txt',
      'lamp/lit.txt',
    ]);
    expect((await fleet.refusal(['agent', 'register', pane])).message).toContain('already the agent mine');

    const {id} = await fleet.json(['msg', 'send', 'mine', '--body', 'Please unhooked: make lamp']);
    const [choice] = await untilChoices(fleet);
    expect(choice.question).toContain('make lamp');
    expect(await fleet.json(['down'])).toMatchObject({stopped: []});
    await fleet.json(['up']);
    await fleet.json(['choices', 'resolve', (await untilChoices(fleet))[0].id, '--option', '1']);
    await untilMessage(fleet, agent, {id, status: 'accepted'});
    await until('it to run the command', async () =>
      (await untilText(join(fleet.home, 'events.jsonl'), '\n')).includes('"ran"'),
    );

    for (const verb of ['pause', 'fork', 'recreate', 'refresh', 'rebase', 'complete', 'reintegrate', 'wip-handoff']) {
      expect([verb, (await fleet.refusal(['agent', verb, 'mine'])).code]).toEqual([verb, 'agent_borrowed']);
    }
    expect(await fleet.json(['agent', 'stop', 'mine'])).toMatchObject({state: 'stopped'});
    expect((await fleet.refusal(['agent', 'resume', 'mine'])).message).toBe('mine is borrowed, and cannot be resumed');
    await fleet.json(['agent', 'discard', 'mine']);
    expect(await fleet.json(['prune', 'run', '--discarded'])).toMatchObject({removed: [agent.id], kept: []});
    await fleet.json(['down']);
    expect([isAlive(pid), await state()]).toEqual([true, before]);
  });

  test('shows in the cockpit, takes keys, and ends when it closes or another pane gets its ID', async () => {
    const fleet = newFleet({parent: '/tmp'});
    const own = await setUp(fleet);
    const {pane, pid, upTo} = await openRecorder(fleet, own);
    const before = await own.layout();
    const register = (name) => fleet.json(['agent', 'register', '--name', name], {env: own.inside(pane)});
    expect(await register('mine')).toMatchObject({type: 'command', checkout: fleet.repository});

    const screen = await openCockpit(fleet);
    await screen.shows('it listens', `borrowed from ${host}`);
    const keys = `\x02c\x03;日本語${pasted('a\rpaste;')}end`;
    screen.press(KEY.enter, keys, KEY.leave, 'U');
    expect(await upTo('end')).toBe(keys);
    await screen.shows('mine is borrowed');
    screen.press('x');
    await screen.shows('A borrowed pane goes on running');
    screen.press('y');
    await fleet.untilAgent('mine', 'stopped');
    screen.press(':', 'borrow a tmux', KEY.enter);
    await screen.shows('Borrow a pane');
    screen.press(pane, KEY.enter);
    await screen.shows(`Borrowed ${pane} as command`);
    await screen.close();
    await fleet.json(['agent', 'stop', 'command']);
    expect([isAlive(pid), await own.layout()]).toEqual([true, before]);

    await register('again');
    const raw = openCaco(fleet, ['agent', 'attach', 'again', '--raw']);
    await raw.shows('it listens');
    await raw.close();

    await fleet.json(['daemon', 'stop']);
    await own.restart();
    const next = await openRecorder(fleet, own, 'next');
    await fleet.json(['agent', 'register', next.pane, '--name', 'next']);
    expect(await fleet.untilAgent('again', 'stopped')).toMatchObject({reason: 'the pane that it borrowed has closed'});
    await fleet.json(['msg', 'send', 'next', '--body', '$(hello);']);
    expect(await next.upTo('\r')).toBe(`${pasted('$(hello);')}\r`);
    await own.close(next.pane);
    await fleet.untilAgent('next', 'stopped');
  });
});

test("a borrowed shell gets the operator's own messages, and no text from anyone else", async () => {
  const fleet = newFleet({parent: '/tmp'});
  const {pane, upTo} = await openRecorder(fleet, ownTmux(fleet));
  const mine = await fleet.json(['agent', 'register', pane, '--name', 'mine']);

  await fleet.spawn('chatty', 'caco msg send mine --body "I renamed a -> b"');
  await untilMessage(fleet, mine, {from: 'agent chatty', status: 'undelivered'});
  await fleet.json(['msg', 'broadcast', '--body', 'Rebase > everything']);
  await fleet.json(['agent', 'nudge', 'mine']);
  await fleet.json(['msg', 'send', 'mine', '--body', 'make']);
  expect(await upTo('\r')).toBe(`${pasted('make')}\r`);
});

test('a pane that cannot be borrowed is refused, and leaves nothing behind', async () => {
  const fleet = newFleet({parent: '/tmp'});
  const refusal = async (words, env = {}) => (await fleet.refusal(['agent', 'register', ...words], {env})).message;
  expect(await refusal([])).toContain('No pane is named');
  expect(await refusal([], {TMUX_PANE: '%0', HERDR_PANE_ID: 'w1:p1'})).toContain('both tmux and Herdr');
  expect(await refusal(['w1:p1'])).toContain('Herdr is not installed');
  expect(await refusal(['%0'])).toMatch(/^tmux: /);

  const own = ownTmux(fleet);
  for (const vague of ['%9', 'work', '0']) expect(await refusal([vague])).toBe(`That tmux server has no pane ${vague}`);
  expect(await refusal(['work:0.0'])).toContain('not a git checkout');
  const {id, checkout} = await fleet.spawn('ours');
  expect(await refusal([own.open(checkout, 'cat')])).toContain("Caco's own checkouts");
  expect(await refusal([own.open(fleet.repository, 'cat'), '--base', 'nowhere'])).toContain('no branch named nowhere');
  expect(await fleet.json(['agent', 'list', '--all'])).toMatchObject([{id}]);
});

test('the diff of a borrowed checkout is right with a submodule and a detached HEAD, and a dead pane has ended', async () => {
  const fleet = newFleet({parent: '/tmp'});
  const own = ownTmux(fleet);
  fleet.git(['-c', 'protocol.file.allow=always', 'submodule', 'add', fleet.makeRepository('lens'), 'lens']);
  fleet.commit({'.gitignore': 'ignored\n', ignored: 'x'});
  fleet.git(['switch', '--detach']);
  fleet.write('README.md', 'changed\n');
  const pane = own.open(fleet.repository, 'read line');
  own.tmux('set-option', '-g', 'remain-on-exit', 'on');

  await fleet.json(['agent', 'register', pane, '--name', 'mine', '--base', 'main', '--server', 'default']);
  expect((await fleet.json(['agent', 'diff', 'mine'])).files).toMatchObject([{path: 'README.md', status: 'modified'}]);
  own.tmux('send-keys', '-t', pane, 'Enter');
  await fleet.untilAgent('mine', 'stopped');
  expect(own.tmux('display-message', '-p', '-t', pane, '#{pane_dead}')).toBe('1');
});

test('in a borrowed tmux pane, copy mode takes no key, and a key never goes to synchronized panes', async () => {
  const fleet = newFleet({parent: '/tmp'});
  const own = ownTmux(fleet);
  const {pane, upTo} = await openRecorder(fleet, own);
  const handle = await findTmuxPane(undefined, pane, fleet.environment);
  const host = new BorrowedTmux(handle.server, {environment: fleet.environment, stagingFolder: fleet.folder});

  own.tmux('set-option', '-w', '-t', pane, 'synchronize-panes', 'on');
  await expect(host.press(handle, 'Tab')).rejects.toThrow('every pane of its window');
  own.tmux('set-option', '-w', '-t', pane, 'synchronize-panes', 'off');
  own.tmux('copy-mode', '-t', pane);
  await host.press(handle, 'Enter');
  expect(await upTo('\r')).toBe('\r');
});
