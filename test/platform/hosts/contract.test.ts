import {join} from 'node:path';
import {HostError} from '../../../src/platform/hosts/terminal-host.ts';
import {TmuxHost} from '../../../src/platform/hosts/tmux/tmux-host.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {installHerdr, REAL_HERDR} from '../../support/herdr.ts';
import {herdrHost, launch, launchRecorder, runsOn, type, untilShown, untilText} from '../../support/hosts.ts';
import {isAlive} from '../../support/processes.ts';
import {KEY, openScreen, pasted} from '../../support/screen.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

function onTmux(fleet) {
  const newHost = () => new TmuxHost(() => fleet.folder, 'tmux-1');
  const endServer = () => newHost().shutDown();
  fleet.lastCleanUps.push(endServer);
  return {newHost, endServer};
}

const onHerdr = (program) => (fleet) => {
  const session = installHerdr(fleet, program);
  return {newHost: () => herdrHost(fleet, session), endServer: () => session.stop()};
};

const HOSTS = [
  ['tmux', onTmux],
  ['the Herdr stand-in', onHerdr(undefined)],
  ...(REAL_HERDR ? [['a real Herdr', onHerdr(REAL_HERDR)]] : []),
];

describe.each(HOSTS)('on %s', (_, setUp) => {
  let fleet, host, newHost, endServer;
  beforeEach(() => {
    // A socket's path has to be short, which a temporary folder on macOS is not.
    fleet = newFleet({parent: '/tmp'});
    ({newHost, endServer} = setUp(fleet));
    host = newHost();
  });

  test('a survey starts no server, a run is launched once, and the next daemon finds its pane', async () => {
    expect([await runsOn(host), await runsOn(host)]).toEqual(['no_server', 'no_server']);
    const file = join(fleet.folder, 'launches');
    const script = `echo launched >>'${file}'; echo ready; exec cat`;
    const [pane] = await Promise.all([launch(host, 'one', script), launch(host, 'two', 'exec cat')]);
    await untilShown(host, pane, 'ready');

    const next = newHost();
    expect((await next.survey()).panes.get('one').handle).toEqual(pane);
    expect(await launch(next, 'one', script)).toEqual(pane);
    expect(await runsOn(next)).toEqual(['one', 'two']);
    expect(await untilText(file, '\n')).toBe('launched\n');

    await endServer();
    await until('the server to go', async () => (await runsOn(next)) === 'no_server');
    await expect(next.capture(pane, {history: 0})).rejects.toThrow(HostError);
  });

  test('arguments arrive as they are, on a terminal', async () => {
    const file = join(fleet.folder, 'arguments');
    const words = ['two words', '$(touch x)', 'a;', "it's", '"', '#{pid}', '~', 'line\nbreak', '日本語', '', 'end'];
    const argv = ['/bin/sh', '-c', `[ -t 0 ] && printf '%s|' "$@" >'${file}'; exec cat`, 'sh', ...words];
    await host.launch({session: 'caco-odd.name', run: 'one', argv, columns: 120, rows: 40});
    expect(await untilText(file, 'end|')).toBe(`${words.join('|')}|`);
  });

  test("a pane goes with its process, when it is closed, and when its agent's next run comes", async () => {
    const pidOf = async (run, session) => {
      const file = join(fleet.folder, run);
      const pane = await launch(host, run, `echo $$ >'${file}'; read line`, session);
      return {pane, pid: Number(await untilText(file, '\n'))};
    };
    const [ending, closed, replaced, kept] = [
      await pidOf('ending'),
      await pidOf('closed'),
      await pidOf('old', 'caco-a'),
      await pidOf('kept'),
    ];
    await host.press(ending.pane, 'Enter');
    await host.close(closed.pane);
    await pidOf('new', 'caco-a');

    await until('three processes to end', () => ![ending, closed, replaced].some(({pid}) => isAlive(pid)));
    await until('their panes to go', async () => (await runsOn(host)).join() === 'kept,new');
    expect(isAlive(kept.pid)).toBe(true);
    await expect(host.press(closed.pane, 'Enter')).rejects.toThrow(HostError);
  });

  test('it reads the screen, history, colours, the title and the cursor, and notices output', async () => {
    const draw = String.raw`seq 100; printf '\033]2;the title\007\033[31mred\033[0m\nname? '`;
    const pane = await launch(host, 'one', `${draw}; read name; stty raw; printf '%0150d\\r\\nraw' 0; exec cat`);
    await untilShown(host, pane, 'name?');
    const lines = async (options) => (await host.capture(pane, options)).split('\n');
    expect((await lines({history: 0})).slice(-3)).toEqual(['100', 'red', 'name?']);
    expect(await lines({history: 0})).not.toContain('1');
    expect((await lines({history: 200})).slice(0, 2)).toEqual(['1', '2']);
    expect((await lines({history: 0, color: true})).at(-2)).toMatch(/^\x1b\[[\d;]*(31|38;5;1)mred/);
    expect(await host.title(pane)).toBe('the title');
    expect(await host.inputPoint(pane)).toEqual({isLineMode: true, beforeCursor: expect.stringMatching(/^name\? ?$/)});

    const outputAt = async () => (await host.survey()).panes.get('one').outputAt;
    const before = await outputAt();
    await until('the next second', () => Date.now() / 1000 >= before + 1);
    expect(await outputAt()).toBe(before);
    await host.press(pane, 'Enter');
    await untilShown(host, pane, 'raw');
    expect(await outputAt()).toBeGreaterThan(before);
    expect(await host.inputPoint(pane)).toEqual({isLineMode: false, beforeCursor: 'raw'});
    expect(await lines({history: 200})).toContain('0'.repeat(150));
  });

  test('staged text outlasts the daemon, goes in once, and is bracketed only if both sides ask', async () => {
    const asking = await launchRecorder(fleet, host, 'asking', '\\033[?2004h');
    const plain = await launchRecorder(fleet, host, 'plain');
    const text = `${'naïve 日本語 $HOME; "quoted"\n'.repeat(2000)}.`;
    await host.stage('message', text);
    await host.stage('dropped', 'never');
    await host.unstage('dropped');

    const next = newHost();
    expect([await next.isStaged('message'), await next.isStaged('dropped')]).toEqual([true, false]);
    await next.paste(asking.pane, 'message', {bracketed: true});
    expect(await host.isStaged('message')).toBe(false);
    await expect(host.paste(asking.pane, 'message', {bracketed: true})).rejects.toThrow(HostError);
    await type(host, asking.pane, 'end');
    expect(await asking.upTo('end')).toBe(`${pasted(text)}end`);

    await type(host, plain.pane, 'text', {bracketed: true});
    for (const key of ['Up', 'Down', 'Tab', 'Escape', 'Enter']) await host.press(plain.pane, key);
    expect(await plain.upTo('\r')).toBe(`text${KEY.up}${KEY.down}\t\x1b\r`);

    await host.close(plain.pane);
    await host.stage('late', 'text');
    await expect(host.paste(plain.pane, 'late', {bracketed: true})).rejects.toThrow(HostError);
    expect(await host.isStaged('late')).toBe(true);
  });

  test('a terminal shows the pane at its own size, passes keys and pastes, and leaves it running', async () => {
    const sized = await launch(host, 'sized', 'while read line; do echo "size $(stty size)"; done');
    const {pane, upTo} = await launchRecorder(fleet, host, 'keys', '\\033[?2004h');
    const show = (shown) => {
      const {program, args} = host.attachCommand(shown);
      return openScreen(fleet, [program, ...args], {columns: 90, rows: 20});
    };

    const screen = show(pane);
    await screen.shows('listening');
    screen.press('\x02\x03日本語', pasted('a paste'), 'end', KEY.leave);
    expect(await screen.exits()).toMatchObject({exitCode: 0});
    expect(await upTo('end')).toBe(`\x02\x03日本語${pasted('a paste')}end`);
    expect(await runsOn(host)).toEqual(['keys', 'sized']);

    const other = show(sized);
    await other.until(
      'the new size',
      () => other.has('size 20 90') || void host.press(sized, 'Enter').catch(() => undefined),
    );
    await host.close(sized);
    await other.exits();
  });
});
