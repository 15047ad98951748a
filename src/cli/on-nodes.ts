import {reportingCommands} from '../../daemon-client/catalog/cluster.ts';
import type {DaemonOperationName} from '../../daemon-client/catalog/index.ts';
import {errorBody, Refusal, type Envelope} from '../../daemon-client/errors.ts';
import {printable} from '../../daemon-client/text.ts';
import type {CommandRequest, Request} from './command-line.ts';
import {toJson} from './print/json.ts';
import {printResult} from './print/result.ts';
import {inputOf, runCommand} from './run-command.ts';
import {openSession, type Session} from './session.ts';

/** These run in this terminal, and need only the other node's daemon. */
const WATCHING = ['agent.attach', 'agent.replay'];

/** `caco @NODE COMMAND`, and `caco @all COMMAND`. */
export async function runOnNodes(node: string, request: Request, session: Session): Promise<void> {
  if (request.kind !== 'command' || !/^\w[\w.-]*$/.test(node)) {
    throw new Refusal('usage', 'A node is named before a command', {guidance: 'For example: `caco @all status`.'});
  }
  const {name, operation} = request.command;
  const isInteractive = WATCHING.includes(name) || 'follow' in request.input;
  if (isInteractive ? node === 'all' : operation.runsOn === 'client' && !reportOf(request))
    throw onlyThere(node, request);
  if (node === 'all') return runOnAll(request, session);
  if (!reportOf(request)) return runCommand(request, openSession(node));
  return printResult(name, await callOn(node, request, {}), request.json);
}

/** The exit status is 1 if any node failed. */
async function runOnAll(request: CommandRequest, session: Session): Promise<void> {
  const input = await inputOf(request, session);
  const nodes = await session.client.call('node.list', {});
  const outcomes = await Promise.all(
    nodes.map(async ({name: node}): Promise<{node: string} & Envelope> => {
      const requestId = request.requestId && `${request.requestId}:${node}`;
      try {
        return {node, ok: true, data: await callOn(node, {...request, requestId}, input)};
      } catch (error) {
        return {node, ok: false, error: errorBody(error)};
      }
    }),
  );

  if (outcomes.some(({ok}) => !ok)) process.exitCode = 1;
  if (request.json) return console.log(toJson({ok: true, data: outcomes}));
  for (const outcome of outcomes) {
    console.log(printable(`${outcome === outcomes[0] ? '' : '\n'}@${outcome.node}`));
    if (outcome.ok) await printResult(request.command.name, outcome.data, false);
    else console.log(printable(`failed: ${outcome.error.message}`));
  }
}

function callOn(node: string, request: CommandRequest, input: object): Promise<unknown> {
  const {client} = openSession(node);
  const command = reportOf(request);
  if (command) return client.call('node.report', {command});
  return client.call(request.command.name as DaemonOperationName, input, request.requestId);
}

/** With a file or a flag, it would be about something of this machine's. */
function reportOf({command, input}: CommandRequest) {
  return Object.keys(input).length === 0 ? reportingCommands.find((name) => name === command.name) : undefined;
}

function onlyThere(node: string, {command}: CommandRequest): Refusal {
  const line = `caco ${command.words.join(' ')}`;
  return new Refusal('usage', `\`${line}\` works on the machine that it is typed on, so it takes no @${node}`, {
    guidance: `Leave @${node} out, or run it there: \`ssh ${node === 'all' ? 'NODE' : node} ${line}\`.`,
  });
}
