import {once} from 'node:events';
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {connect} from 'node:net';
import {dirname, join, resolve} from 'node:path';
import {createInterface} from 'node:readline';
import {startServer} from '../../src/platform/hosts/herdr/program.ts';
import {until} from './until.ts';

/** The path of a real `herdr`, and that of its `herdr-api.schema.json`. */
export const {CACO_TEST_HERDR: REAL_HERDR, CACO_TEST_HERDR_SCHEMA: SCHEMA} = process.env;

export const ON_HERDR = 'agents: {runtime: {multiplexer: herdr}}\n';

/** One session's server, as the person who uses Herdr meets it. */
export class HerdrSession {
  constructor(fleet, name = 'caco') {
    this.fleet = fleet;
    this.socket = join(configFolder(fleet), name === 'default' ? '' : `sessions/${name}`, 'herdr.sock');
  }

  /** Resolves to the reply's line, or to nothing if the connection ends without one. */
  async send(text) {
    const connection = connect(this.socket);
    connection.write(text);
    const lines = createInterface({input: connection});
    const [line] = await Promise.race([once(lines, 'line'), once(lines, 'close')]).catch(() => []);
    connection.destroy();
    return line;
  }

  async call(method, params = {}) {
    const {result, error} = JSON.parse(await this.send(`${JSON.stringify({id: 'test', method, params})}\n`));
    if (error) throw new Error(error.code);
    return result;
  }

  workspaces = async () => (await this.call('workspace.list')).workspaces;
  labels = async () => (await this.workspaces()).map(({label}) => label);
  panes = async () => (await this.call('pane.list')).panes;

  /** Opens a workspace with a shell, and resolves to its pane. */
  async open(label, params = {}) {
    return (await this.call('workspace.create', {label, ...params})).root_pane;
  }

  async screenOf({pane_id: id}) {
    return (await this.call('pane.read', {pane_id: id, source: 'visible'})).read.text;
  }

  start() {
    return startServer(this.socket, this.fleet.environment);
  }

  async isRunning() {
    return (await this.send('{"id":"test","method":"ping","params":{}}\n')) !== undefined;
  }

  async stop() {
    await this.send('{"id":"test","method":"server.stop","params":{}}\n');
    await until("Herdr's server to end", async () => !(await this.isRunning()));
  }

  /** The stand-in alone keeps these two. */
  get pid() {
    return Number(readFileSync(join(dirname(this.socket), 'pid'), 'utf8'));
  }

  get calls() {
    const file = join(dirname(this.socket), 'calls.jsonl');
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line));
  }
}

const configFolder = (fleet) => join(fleet.home, '.config/herdr');

/** Puts the stand-in on the PATH as this release of `herdr`. A server that is running stays what it was. */
export function installRelease(fleet, version, protocol) {
  fleet.installScript('herdr', `exec node ${resolve('test/support/herdr/command.js')} ${version} ${protocol} "$@"`);
}

/** Installs the stand-in, or the program that is given, and ends its servers with the fleet. They live in its home. */
export function installHerdr(fleet, program = undefined) {
  if (program) {
    fleet.installScript('herdr', `exec '${resolve(program)}' "$@"`);
    fleet.write(join(configFolder(fleet), 'config.toml'), '[update]\nversion_check = false\nmanifest_check = false\n');
  } else installRelease(fleet, '0.8.2', 20);

  fleet.lastCleanUps.push(async () => {
    const sessions = join(configFolder(fleet), 'sessions');
    const all = ['default', ...(existsSync(sessions) ? readdirSync(sessions) : [])].map(
      (name) => new HerdrSession(fleet, name),
    );
    await Promise.all(all.map((session) => session.stop()));
    if (SCHEMA) expect(await schemaViolations(all.flatMap(({calls}) => calls))).toEqual([]);
  });
  return new HerdrSession(fleet);
}

/** Checks every request and reply, except those that a test has sent to be refused or that only the stand-in knows. */
export async function schemaViolations(calls) {
  const {Ajv2020} = await import('ajv/dist/2020.js');
  const ajv = new Ajv2020({strict: false, validateFormats: false}).addSchema(
    JSON.parse(readFileSync(SCHEMA, 'utf8')),
    'herdr',
  );
  const check = (kind, value) =>
    ajv.validate(`herdr#/schemas/${kind}`, value) ? [] : [`${kind}: ${JSON.stringify(value)}`];
  return calls.flatMap(({request, reply}) => [
    ...(request.id === 'caco' || (reply.result && !request.method.startsWith('ui.')) ? check('request', request) : []),
    ...check(reply.error ? 'error_response' : 'success_response', reply),
  ]);
}
