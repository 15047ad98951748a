import {connect} from 'node:net';
import {socketPath, stateFolder} from './locations.ts';
import {eventOf, shortPayload} from './short-payload.ts';
import {leaveUnsent} from './unsent-reports.ts';

const DEADLINE_MS = 900;

/**
 * Tells the daemon of a hook's payload, from inside an agent. It never rejects, never takes a second and never starts
 * the daemon. A report that is not taken is left in the run's folder, where the next daemon finds it.
 *
 * It resolves to true only if the daemon replies that a rule of the operator's allows what the payload asks for.
 */
export async function relayReport(payload: unknown, identity = process.env): Promise<boolean> {
  const {CACO_AGENT_ID: agent, CACO_RUN_ID: run, CACO_RUN_DIR: runFolder, CACO_TOKEN: token} = identity;
  if (!agent || !run || !runFolder || !token) return false;

  try {
    const body = JSON.stringify({run, at: new Date().toISOString(), payload: shortPayload(payload)});
    const reply = await post(`/api/v1/agents/${agent}/reports`, identity, body).catch(() => '');
    if (reply.startsWith('HTTP/1.1 200')) return dataOf<{allow?: unknown}>(reply)?.allow === true;
    leaveUnsent(runFolder, eventOf(payload), body);
  } catch {
    // A hook that fails would disturb the agent, which is worse than a status that is out of date.
  }
  return false;
}

/** What a successful reply holds. */
export function dataOf<Data>(reply: string): Data | null | undefined {
  if (!reply.startsWith('HTTP/1.1 200')) return undefined;
  return (JSON.parse(reply.slice(reply.indexOf('\r\n\r\n'))) as {data?: Data | null}).data;
}

/**
 * This runs on every tool call of every agent, so it uses a bare socket and loads no client. In HTTP/1.0 a reply is
 * never chunked, and ends with the connection.
 */
export function post(
  path: string,
  identity: NodeJS.ProcessEnv,
  body: string,
  deadlineMs = DEADLINE_MS,
): Promise<string> {
  const head = [
    `POST ${path} HTTP/1.0`,
    'Host: caco',
    `Authorization: Bearer ${identity.CACO_TOKEN}`,
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  return new Promise((resolve, reject) => {
    const socket = connect(socketPath(stateFolder(identity)));
    const deadline = setTimeout(() => socket.destroy(), deadlineMs);
    let reply = '';
    socket.setEncoding('utf8').on('data', (text: string) => (reply += text));
    socket.on('error', reject);
    socket.on('close', () => {
      clearTimeout(deadline);
      resolve(reply);
    });
    socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  });
}
