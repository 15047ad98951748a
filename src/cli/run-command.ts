import {completeInput} from '../../daemon-client/catalog/complete-input.ts';
import type {ClientOperationName, DaemonOperationName, ParsedInput} from '../../daemon-client/catalog/index.ts';
import {isRefusal, Refusal} from '../../daemon-client/errors.ts';
import {currentFolder} from '../platform/process/current-folder.ts';
import type {CommandRequest} from './command-line.ts';
import {printResult} from './print/result.ts';
import {pickAgent, type Candidate} from './prompts.ts';
import type {Session} from './session.ts';

export async function runCommand(request: CommandRequest, session: Session): Promise<void> {
  const {command, fields} = request;
  const surroundings = {agentId: session.agentId, currentFolder};
  const input = completeInput({...command, fields}, await withFileText(request), surroundings);
  try {
    await perform(request, input, session);
  } catch (error) {
    if (!isRefusal(error, 'agent_ambiguous') || request.json || !session.isInteractive) throw error;
    const agent = await pickAgent(error.body.candidates as Candidate[]);
    if (!agent) throw error;
    await perform({...request, requestId: undefined}, {...input, agent}, session);
  }
}

async function perform({command, json, requestId}: CommandRequest, input: object, session: Session): Promise<void> {
  const {name, operation} = command;
  if (name === 'feed' && 'follow' in input) {
    return (await import('./follow-feed.ts')).followFeed(input as ParsedInput<'feed'>, session, json);
  }
  if (operation.runsOn !== 'client') {
    const output = await session.client.call(name as DaemonOperationName, input, requestId);
    return printResult(name, output, json);
  }
  if (session.token && operation.callers === 'operator') {
    throw new Refusal('forbidden', 'Only the operator may do this', {guidance: 'Ask the operator.'});
  }
  const {localHandlers} = await import('./local/index.ts');
  const handler = localHandlers[name as ClientOperationName] as (input: object, session: Session) => unknown;
  await printResult(name, await handler(input, session), json);
}

async function withFileText({command, input}: CommandRequest): Promise<CommandRequest['input']> {
  const {file} = command.operation.command || {};
  if (!file || input[file.flag] === undefined) return input;
  if (file.into in input) {
    throw new Refusal('usage', `--${file.into} and --${file.flag} were both given`, {guidance: 'Give one of them.'});
  }
  const {[file.flag]: path, ...rest} = input;
  return {...rest, [file.into]: await (await import('./file-input.ts')).readFileFlag(file, String(path))};
}
