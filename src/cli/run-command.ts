import {completeInput} from '../../daemon-client/catalog/complete-input.ts';
import type {ClientOperationName, DaemonOperationName, ParsedInput} from '../../daemon-client/catalog/index.ts';
import {isRefusal, Refusal} from '../../daemon-client/errors.ts';
import {currentFolder} from '../platform/process/current-folder.ts';
import type {CommandRequest} from './command-line.ts';
import {printResult} from './print/result.ts';
import {confirmCommit, pickAgent, type Candidate} from './prompts.ts';
import type {Session} from './session.ts';

export async function runCommand(request: CommandRequest, session: Session): Promise<void> {
  await performAsking(request, await inputOf(request, session), session);
}

export async function inputOf(request: CommandRequest, {agentId}: Session): Promise<object> {
  const {command, fields} = request;
  return completeInput({...command, fields}, await withFileText(request), {agentId, currentFolder});
}

/** In a terminal, a refusal that an answer can lift is asked about, and the command is repeated as a new request. */
async function performAsking(request: CommandRequest, input: object, session: Session): Promise<void> {
  try {
    await perform(request, input, session);
  } catch (error) {
    const answer = !request.json && session.isInteractive && (await askAbout(error, request, session));
    if (!answer) throw error;
    await performAsking({...request, requestId: undefined}, {...input, ...answer}, session);
  }
}

async function askAbout(
  error: unknown,
  request: CommandRequest,
  {token, client}: Session,
): Promise<object | undefined> {
  if (!isRefusal(error)) return undefined;
  const {command, fields, input} = request;
  const {code, candidates, files} = error.body;
  if (command.name === 'choices.resolve' && code === 'invalid_request' && !('option' in input || 'text' in input)) {
    return (await import('./ask-choice.ts')).askChoice(String(input.choice), client);
  }
  if (code === 'agent_ambiguous') {
    const agent = await pickAgent(candidates as Candidate[]);
    return agent === undefined ? undefined : {agent};
  }
  const couldCommit = code === 'checkout_dirty' && !token && fields.some(({key}) => key === 'commit');
  return couldCommit && (await confirmCommit(files as string[])) ? {commit: true} : undefined;
}

async function perform({command, json, requestId}: CommandRequest, input: object, session: Session): Promise<void> {
  const {name, operation} = command;
  if ((name === 'feed' || name === 'driven-log') && 'follow' in input) {
    return (await import('./follow-feed.ts')).followFeed(name, input as ParsedInput<'feed'>, session, json);
  }
  if (operation.runsOn !== 'client') {
    const output = await session.client.call(name as DaemonOperationName, input, requestId);
    return printResult(name, output, json);
  }
  if (session.token && operation.callers === 'operator') {
    throw new Refusal('forbidden', 'Only the operator may do this', {guidance: 'Ask the operator.'});
  }
  const {localHandler} = await import('./local/index.ts');
  const handler = (await localHandler(name as ClientOperationName)) as (input: object, session: Session) => unknown;
  // A script that reads the JSON must never find a picker in its place.
  const isInteractive = session.isInteractive && !(json && name.startsWith('suggest'));
  await printResult(name, await handler(input, {...session, isInteractive, requestId}), json);
}

async function withFileText({command, fields, input}: CommandRequest): Promise<CommandRequest['input']> {
  const {file} = command.operation.command || {};
  if (!file || input[file.flag] === undefined) return input;
  if (file.into in input) {
    throw new Refusal('usage', `--${file.into} and --${file.flag} were both given`, {guidance: 'Give one of them.'});
  }
  const {[file.flag]: path, ...rest} = input;
  const takesItsName = fields.some(({key}) => key === file.flag);
  return {
    ...(takesItsName ? input : rest),
    [file.into]: await (await import('./file-input.ts')).readFileFlag(file, String(path), takesItsName),
  };
}
