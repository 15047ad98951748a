import {appendFileSync, mkdirSync, rmSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:net';
import {dirname, join} from 'node:path';
import {methodsOf} from './methods.js';
import {Failure, Session} from './session.js';
import {serveViewers} from './viewers.js';

const REQUEST = {patienceMs: 5000, longestBytes: 1024 * 1024};

/** Runs until `server.stop`. Each request goes into `calls.jsonl` beside the socket, with its reply. */
export function serve({socket, clientSocket}, release) {
  const folder = dirname(socket);
  mkdirSync(folder, {recursive: true});
  writeFileSync(join(folder, 'pid'), String(process.pid));
  const session = new Session(folder, socket);
  /** A method whose next reply is lost, once it has been carried out. */
  let unanswered;
  const methods = {
    ...methodsOf(session, release),
    async 'server.stop'() {
      session.isStopping = true;
      await Promise.all(session.panes.map(({terminal}) => terminal.end()));
      process.exit();
    },
    'ui.lose_reply': ({method}) => (unanswered = method) && {type: 'ok'},
    'events.subscribe'({subscriptions}, connection) {
      for (const {type} of subscriptions) {
        const event = type.replace('.', '_');
        session.on(type, (data) => connection.write(`${JSON.stringify({event, data: {type: event, ...data}})}\n`));
      }
      return {type: 'subscription_started'};
    },
  };

  async function answer(request, connection) {
    const {id, method, params} = request;
    if (typeof id !== 'string' || !Object.hasOwn(methods, method) || typeof params !== 'object') {
      return {id: '', error: {code: 'invalid_request', message: 'invalid request'}};
    }
    if (session.isStopping) return {id, error: {code: 'server_unavailable', message: 'server is shutting down'}};
    try {
      return {id, result: await methods[method](params, connection)};
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return {id, error: {code: error.code, message: error.message}};
    } finally {
      if (!/list$|get$|read$|info$/.test(method)) session.save();
    }
  }

  // Herdr's main loop does one thing at a time.
  let queue = Promise.resolve();
  const takeRequest = (connection) =>
    readRequest(connection, async (request) => {
      const reply = await (queue = queue.then(() => answer(request, connection)));
      appendFileSync(join(folder, 'calls.jsonl'), `${JSON.stringify({request, reply})}\n`);
      if (unanswered && request.method === unanswered) {
        unanswered = undefined;
        return connection.destroy();
      }
      connection.write(`${JSON.stringify(reply)}\n`);
      if (reply.result?.type !== 'subscription_started') return connection.end();
      connection.on('data', () => connection.destroy());
    });

  session.restore();
  process.umask(0o177);
  for (const file of [socket, clientSocket]) rmSync(file, {force: true});
  createServer(serveViewers(session)).listen(clientSocket);
  createServer(takeRequest).listen(socket);
  process.umask(0o022);
}

/** One line, in time and within the limit, or the connection drops with no reply. So does one that is half closed. */
function readRequest(connection, onRequest) {
  const deadline = setTimeout(() => connection.destroy(), REQUEST.patienceMs);
  let bytes = Buffer.alloc(0);
  connection.on('error', () => undefined).on('end', () => connection.destroy());
  connection.on('data', function gather(chunk) {
    bytes = Buffer.concat([bytes, chunk]);
    const end = bytes.indexOf('\n');
    if ((end < 0 ? bytes.length : end) > REQUEST.longestBytes) return connection.destroy();
    if (end < 0) return;
    clearTimeout(deadline);
    connection.off('data', gather);
    onRequest(parse(bytes.subarray(0, end)));
  });
}

function parse(line) {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    return {};
  }
}
