import {execFileSync} from 'node:child_process';
import {existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join, resolve} from 'node:path';
import {execa} from 'execa';
import which from 'which';
import {DaemonClient} from '../../daemon-client/client.ts';
import {shortRoute} from '../../daemon-client/locations.ts';
import {nodeTransport} from '../../daemon-client/node-transport.ts';
import {hasClosedItsFiles} from './processes.ts';
import {until} from './until.ts';

/** All that is on a test's PATH, so that no test can find an agent CLI of the developer's. */
const PROGRAMS =
  `sh bash env git tmux ps cat cp date dirname basename head tail sleep seq stty od tr wc mkdir rm mv ln ls
  touch printf grep sed setsid nohup mkfifo chmod yes uname tee`.split(/\s+/);

/** A home, a repository and a state folder of its own, and the real `caco` to run in them. */
export class Fleet {
  /** Called before the fleet is taken down, latest first. */
  cleanUps = [];
  /** Called once it is down. */
  lastCleanUps = [];
  /** A program that `run` starts `caco` through. */
  prefix = [];

  constructor({stateName = 'state', launcher = resolve('bin/caco.cjs'), parent = tmpdir(), environment = {}} = {}) {
    this.folder = realpathSync(mkdtempSync(join(parent, 'caco-test-')));
    this.home = join(this.folder, 'home');
    this.bin = join(this.folder, 'bin');
    this.stateFolder = join(this.folder, stateName);
    this.launcher = launcher;
    this.environment = {
      ...{HOME: this.home, PATH: this.bin, LANG: 'C.UTF-8', SHELL: '/bin/sh'},
      ...{CACOPHONY_DIR: this.stateFolder, TMUX_TMPDIR: this.folder, TMPDIR: this.folder},
      ...environment,
    };
    /** It never starts the daemon. */
    this.client = new DaemonClient({stateFolder: this.stateFolder, transport: nodeTransport});

    this.write(join(this.home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
    mkdirSync(this.bin);
    symlinkSync(process.execPath, join(this.bin, 'node'));
    symlinkSync(launcher, join(this.bin, 'caco'));
    for (const name of PROGRAMS) if (which.sync(name, {nothrow: true})) this.allowProgram(name);
    this.repository = this.makeRepository('lighthouse');
  }

  allowProgram(name) {
    symlinkSync(which.sync(name), join(this.bin, name));
  }

  /** Puts a shell script on the PATH, in place of any program of that name. */
  installScript(name, script) {
    rmSync(join(this.bin, name), {force: true});
    writeFileSync(join(this.bin, name), `#!/bin/sh\n${script}\n`, {mode: 0o755});
  }

  /** A relative path is in the repository. */
  write(path, text) {
    const file = resolve(this.repository ?? this.folder, path);
    mkdirSync(dirname(file), {recursive: true});
    writeFileSync(file, text);
    return file;
  }

  configure(yaml) {
    return this.write(join(this.stateFolder, 'config.yaml'), yaml);
  }

  git(args, cwd = this.repository) {
    return execFileSync('git', args, {cwd, env: this.environment, encoding: 'utf8', stdio: 'pipe'}).trim();
  }

  commit(files, cwd = this.repository) {
    for (const [path, text] of Object.entries(files)) this.write(join(cwd, path), text);
    this.git(['add', '--all'], cwd);
    this.git(['commit', '--allow-empty', '--message', 'A change'], cwd);
  }

  makeRepository(name, {branch = 'main', empty = false} = {}) {
    const folder = join(this.folder, name);
    this.git(['init', '--initial-branch', branch, folder], this.folder);
    if (!empty) this.commit({'README.md': '# Lighthouse\n'}, folder);
    return folder;
  }

  /** Runs `caco`, whatever its exit status. */
  run(args, {cwd = this.repository, env = {}, ...options} = {}) {
    const shared = {cwd, env: {...this.environment, ...env}, extendEnv: false, reject: false};
    const [program, ...words] = [...this.prefix, process.execPath, this.launcher, ...args];
    return execa(program, words, {...shared, ...options});
  }

  /** Resolves to the `data` of a command that must succeed. */
  async json(args, options = {}) {
    const {stdout, stderr} = await this.run(['--json', ...args], options);
    if (!stdout.startsWith('{"ok":true')) throw new Error(`caco ${args.join(' ')} failed: ${stdout}${stderr}`);
    return JSON.parse(stdout).data;
  }

  /** Resolves to the `error` of a command that must fail, with its exit status. */
  async refusal(args, options = {}) {
    const {stdout, stderr, exitCode} = await this.run(['--json', ...args], options);
    if (!stdout.startsWith('{"ok":false')) throw new Error(`caco ${args.join(' ')} went ahead: ${stdout}${stderr}`);
    return {...JSON.parse(stdout).error, exitCode};
  }

  /** Starts a `command` agent. */
  spawn(name, command = 'exec cat', flags = []) {
    return this.json(['agent', 'new', '--name', name, '--command', command, ...flags]);
  }

  agent(agent) {
    return this.client.call('agent.status', {agent});
  }

  /** Waits until an agent is in this state, or passes this check, and resolves to its record. */
  untilAgent(agent, wanted) {
    const check = typeof wanted === 'string' ? ({state}) => state === wanted : wanted;
    const look = () => this.agent(agent).catch(() => undefined);
    const find = () => look().then((record) => record && check(record) && record);
    return until(`${agent} to be ${wanted}`, find, async () => JSON.stringify(await look(), null, 2));
  }

  untilOutput(agent, text) {
    const output = async () => (await this.client.call('agent.logs', {agent})).text;
    return until(`${agent} to print ${text}`, () => output().then((all) => all.includes(text) && all), output);
  }

  async killDaemon() {
    const {pid} = (await this.client.call('status', {})).daemon;
    process.kill(pid, 'SIGKILL');
    await until('the daemon to die', () => hasClosedItsFiles(pid));
  }

  /** Talks to Caco's own tmux server. */
  tmux(...args) {
    const socket = join(shortRoute(this.stateFolder), 'tmux-1.sock');
    return execFileSync('tmux', ['-S', socket, ...args], {
      env: this.environment,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  async remove() {
    for (const cleanUp of this.cleanUps.toReversed()) await cleanUp();
    if (existsSync(join(this.stateFolder, 'operator.token'))) {
      this.configure('agents: {stop_grace_secs: 0}');
      await this.json(['down'], {cwd: this.folder});
      const route = shortRoute(this.stateFolder);
      if (route !== this.stateFolder) rmSync(route);
    }
    for (const cleanUp of this.lastCleanUps) await cleanUp();
    rmSync(this.folder, {recursive: true, force: true, maxRetries: 5});
  }
}

/** Call it once in a test file. It returns a function that makes fleets, which are removed after each test. */
export function fleetMaker() {
  const fleets = [];
  afterEach(async () => {
    for (const fleet of fleets.splice(0)) await fleet.remove();
  });
  return (options = {}) => {
    fleets.push(new Fleet(options));
    return fleets.at(-1);
  };
}
