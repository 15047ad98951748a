import {printable} from '../../../daemon-client/text.ts';
import type {Events, Pi} from './api.ts';
import {outsidePath} from './outside-path.ts';
import type {Reporter} from './reporter.ts';

const REFUSAL = {block: true, reason: 'The user did not allow this.'};

interface Prompt {
  title: string;
  field: 'command' | 'path';
  subject: string;
}

/** Asks before a shell command, and before a change to a file outside the working folder. */
export function askPermission(pi: Pi, reporter: Reporter): void {
  pi.on('tool_call', async (call, context) => {
    const prompt = promptFor(call, context.cwd);
    if (!prompt) return undefined;

    const {title, field, subject} = prompt;
    const request = {event: 'permission_request', tool_name: call.toolName, tool_input: {[field]: subject}};
    const settings = {signal: context.signal, blockedKind: 'permission'} as const;
    const choice = await reporter.ask(context, request, async (isAllowed) =>
      isAllowed ? 'Yes' : context.ui.select(`${title}\n${printable(subject)}`, ['Yes', 'No'], settings),
    );
    return choice === 'Yes' ? undefined : REFUSAL;
  });
}

function promptFor({toolName, input}: Events['tool_call'], folder: string): Prompt | undefined {
  if (toolName === 'bash') return {title: 'Allow this command?', field: 'command', subject: String(input.command)};
  if (toolName !== 'write' && toolName !== 'edit') return undefined;
  const file = outsidePath(String(input.path), folder);
  return file ? {title: `Allow this ${toolName} outside the working folder?`, field: 'path', subject: file} : undefined;
}
