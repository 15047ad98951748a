/** A stand-in for `herdr`: `node command.js VERSION PROTOCOL [--session NAME] server | status --json | terminal …` */
import {once} from 'node:events';
import {connect} from 'node:net';
import {dirname, join} from 'node:path';
import {createInterface} from 'node:readline';

const [version, protocolText, ...words] = process.argv.slice(2);
const release = {version, protocol: Number(protocolText)};
const {HOME, XDG_CONFIG_HOME, HERDR_SOCKET_PATH, HERDR_SESSION} = process.env;
const valueOf = (flag) => (words.includes(flag) ? words.splice(words.indexOf(flag), 2)[1] : undefined);

const named = valueOf('--session');
const name = named ?? HERDR_SESSION ?? 'default';
const folder = join(XDG_CONFIG_HOME ?? join(HOME, '.config'), 'herdr', name === 'default' ? '' : `sessions/${name}`);
const socket = (!named && HERDR_SOCKET_PATH) || join(folder, 'herdr.sock');
const clientSocket = join(dirname(socket), 'herdr-client.sock');

function fail(message, code = 1) {
  console.error(`herdr: ${message}`);
  process.exit(code);
}

async function ping() {
  const connection = connect(socket);
  if (!(await once(connection, 'connect').catch(() => false))) return undefined;
  connection.write('{"id":"cli","method":"ping","params":{}}\n');
  const [line] = await once(createInterface({input: connection}), 'line');
  return JSON.parse(line).result;
}

async function openTerminal(hello) {
  if ((await ping())?.protocol !== release.protocol) fail('no server of this protocol is running');
  const connection = connect(clientSocket).on('close', () => process.exit());
  connection.write(`${JSON.stringify({...hello, takesOver: words.includes('--takeover')})}\n`);
  return connection;
}

/** Ctrl+B and q detach. */
async function attach(target) {
  const {stdin, stdout} = process;
  const connection = await openTerminal({target, isController: true, size: {cols: stdout.columns, rows: stdout.rows}});
  stdin.setRawMode(true).setEncoding('utf8');
  stdin.on('data', (text) => {
    connection.write(
      `${JSON.stringify(text === '\x02q' ? {type: 'terminal.release'} : {type: 'terminal.input', text})}\n`,
    );
  });
  for await (const line of createInterface({input: connection}))
    stdout.write(Buffer.from(JSON.parse(line).bytes ?? '', 'base64'));
}

const size = {cols: Number(valueOf('--cols') ?? 120), rows: Number(valueOf('--rows') ?? 40)};
const command = words.join(' ');
if (command === 'server') {
  if (await ping()) fail('a server is already running');
  (await import('./server.js')).serve({socket, clientSocket}, release);
} else if (command === 'status --json') {
  const {version = null, protocol = null} = (await ping()) ?? {};
  console.log(JSON.stringify({client: release, server: {running: protocol !== null, version, protocol, socket}}));
} else if (command.startsWith('terminal attach ')) await attach(words[2]);
else if (/^terminal session (observe|control) /.test(command)) {
  const connection = await openTerminal({target: words[3], isController: words[2] === 'control', size});
  connection.pipe(process.stdout);
  if (words[2] === 'control') process.stdin.pipe(connection, {end: false});
} else fail(`unknown command: ${command}`, 2);
