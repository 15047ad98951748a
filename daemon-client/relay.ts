import {renameSync, writeFileSync} from 'node:fs';
import {connect} from 'node:net';
import {socketPath, stateFolder} from './locations.ts';

const DEADLINE_MS = 900;
const LONGEST_STRING = 2000;

/**
 * Tells the daemon of a hook's payload, from inside an agent. It never rejects, never takes a second and never starts
 * the daemon. A report that is not taken is left in the run's folder, where the next daemon finds the latest one.
 *
 * It runs on every tool call of every agent, so it speaks HTTP over a bare socket and loads no client.
 */
export async function relayReport(payload: unknown): Promise<void> {
  const {CACO_AGENT_ID: agent, CACO_RUN_ID: run, CACO_RUN_DIR: runFolder, CACO_TOKEN: token} = process.env;
  if (!agent || !run || !runFolder || !token) return;

  const body = JSON.stringify({run, at: new Date().toISOString(), payload}, shortenStrings);
  try {
    await post(`/api/v1/agents/${agent}/reports`, token, body);
  } catch {
    leaveForLater(runFolder, body);
  }
}

function shortenStrings(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.slice(0, LONGEST_STRING) : value;
}

function post(path: string, token: string, body: string): Promise<void> {
  const head = [
    `POST ${path} HTTP/1.1`,
    'Host: caco',
    `Authorization: Bearer ${token}`,
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
    'Connection: close',
  ];
  return new Promise((resolve, reject) => {
    const socket = connect(socketPath(stateFolder()));
    socket.setTimeout(DEADLINE_MS, () => socket.destroy());
    socket.on('error', reject);
    socket.on('close', () => reject(new Error('The daemon did not take the report')));
    socket.once('data', (reply) => {
      if (reply.toString('latin1').startsWith('HTTP/1.1 200')) resolve();
      socket.destroy();
    });
    socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  });
}

function leaveForLater(runFolder: string, body: string): void {
  const draft = `${runFolder}/unsent-report.${process.pid}`;
  try {
    writeFileSync(draft, body, {mode: 0o600});
    renameSync(draft, `${runFolder}/unsent-report.json`);
  } catch {
    // A hook that fails would disturb the agent, which is worse than a status that is out of date.
  }
}
