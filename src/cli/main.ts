import type {Command} from '../../daemon-client/catalog/index.ts';
import {errorBody} from '../../daemon-client/errors.ts';
import {printable} from '../../daemon-client/text.ts';
import {build} from '../platform/installation.ts';
import {parseCommandLine, splitNode, type Request} from './command-line.ts';
import {noticeOutdatedDaemon} from './outdated.ts';
import {toJson} from './print/json.ts';
import {printResult} from './print/result.ts';
import {inShellWords} from './reword.ts';
import {runCommand} from './run-command.ts';
import {openSession, type Session} from './session.ts';

/** `caco`. Exit status: 0 done, 1 refused or failed, 2 bad usage. */
export async function entry(argv: string[]): Promise<void> {
  process.stdout.on('error', leaveIfNobodyReads);
  const session = openSession();
  // Until the line is parsed, this is the best guess at how to report that it cannot be.
  let json = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
  let command: Command | undefined;
  try {
    const {node, rest} = splitNode(argv);
    const request = parseCommandLine(rest);
    json = request.json;
    if (request.kind === 'command') command = request.command;
    if (node === undefined || request.kind === 'help') await serve(request, session);
    else await (await import('./on-nodes.ts')).runOnNodes(node, request, session);
  } catch (error) {
    reportFailure(error, json, command);
  }
  await noticeOutdatedDaemon(session, json);
}

async function serve(request: Request, session: Session): Promise<void> {
  switch (request.kind) {
    case 'help':
      return console.log(request.json ? toJson({ok: true, data: {text: request.text}}) : request.text);
    case 'version':
      return console.log(request.json ? toJson({ok: true, data: {version: build.version}}) : build.version);
    case 'candidates':
      return (await import('./completion.ts')).printCandidates(request.words, session);
    case 'scripted_agent':
      return (await import('../demo/main.ts')).entry.act();
    case 'cockpit':
      if (request.json || !session.isInteractive) {
        return printResult('agent.list', await session.client.call('agent.list', {}), request.json);
      }
      return (await import('./local/terminal.ts')).openCockpit(session);
    case 'command':
      return runCommand(request, session);
  }
}

function reportFailure(error: unknown, json: boolean, command: Command | undefined): void {
  const body = errorBody(error);
  process.exitCode = body.code === 'usage' || body.code === 'invalid_request' ? 2 : 1;
  if (json) console.log(toJson({ok: false, error: body}));
  else console.error(printable(`caco: ${inShellWords(body, command)}`));
}

function leaveIfNobodyReads(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
}
