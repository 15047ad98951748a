import * as z from 'zod';
import type {Narrator} from '../runner/narrator.ts';
import {content, text} from './adapter.ts';

const item = z.object({
  ...{id: text, type: text, status: text, text, summary: z.array(text).catch([])},
  ...{command: text, aggregatedOutput: text, query: text},
  changes: z.array(z.object({path: text, diff: text})).catch([]),
  ...{server: text, tool: text, arguments: z.unknown().optional()},
  result: z.object({content}).catch({content: ''}),
  error: z.object({message: text}).catch({message: ''}),
});
type Item = z.infer<typeof item>;

const request = z.object({
  ...{itemId: text, command: text, reason: text, message: text, grantRoot: text, permissions: z.unknown().optional()},
  networkApprovalContext: z.object({host: text}).optional().catch(undefined),
  requestedSchema: z
    .object({properties: z.record(z.string(), z.unknown())})
    .optional()
    .catch(undefined),
  questions: z
    .array(z.object({id: text, question: text, options: z.array(z.object({label: text})).catch([])}))
    .catch([]),
});

const CALLS: Record<string, (call: Item) => [tool: string, input: unknown]> = {
  commandExecution: ({command}) => ['shell', withoutShell(command)],
  fileChange: ({changes}) => ['apply_patch', changes.map(({path}) => path).join(' ')],
  mcpToolCall: (call) => [`mcp__${call.server}__${call.tool}`, call.arguments],
  webSearch: ({query}) => ['web_search', query],
};

/** What Codex says and does in a turn, and what it asks on the way. */
export class CodexItems {
  readonly #narrator: Narrator;
  /** A request to change files names only its item. */
  readonly #patches = new Map<string, string>();

  constructor(narrator: Narrator) {
    this.#narrator = narrator;
  }

  started(json: unknown): void {
    const {data: begun} = item.safeParse(json);
    const call = begun && CALLS[begun.type]?.(begun);
    if (!call) return;
    this.#patches.set(begun.id, begun.changes.map(({path, diff}) => `${path}\n${diff}`).join('\n'));
    this.#narrator.callStarted(begun.id, ...call);
  }

  completed(json: unknown, isOwn: boolean): void {
    const {data: done} = item.safeParse(json);
    if (!done) return;
    this.#patches.delete(done.id);
    if (CALLS[done.type]) {
      const isDeclined = done.status === 'declined';
      const output =
        done.aggregatedOutput || done.result.content || done.error.message || (isDeclined ? 'Declined' : '');
      this.#narrator.callEnded(done.id, output, isDeclined || done.status === 'failed');
    } else if (isOwn && done.type === 'reasoning') this.#narrator.say('thinking', done.summary.join('\n'));
    else if (isOwn && (done.type === 'agentMessage' || done.type === 'plan')) this.#narrator.say('reply', done.text);
  }

  /** Puts a request of Codex's to the operator. Gives nothing for one that the inbox cannot show. */
  async answer(id: string, method: string, params: object): Promise<object | undefined> {
    const asked = request.parse(params);
    const permits = (...lines: (string | undefined)[]) =>
      this.#narrator.permits(id, [...lines, asked.reason].filter(Boolean).join('\n'));
    const decision = (isAllowed: boolean) => (isAllowed ? 'accept' : 'decline');

    switch (method) {
      case 'item/commandExecution/requestApproval': {
        const host = asked.networkApprovalContext?.host;
        const title = host ? `Allow this command to reach ${host}?` : 'Allow this command?';
        return {decision: decision(await permits(title, withoutShell(asked.command)))};
      }
      case 'item/fileChange/requestApproval': {
        const title = asked.grantRoot ? `Allow changes under ${asked.grantRoot}?` : 'Allow these changes?';
        return {decision: decision(await permits(title, this.#patches.get(asked.itemId)))};
      }
      case 'item/permissions/requestApproval': {
        const isAllowed = await permits('Allow this for the rest of the turn?', JSON.stringify(asked.permissions));
        return {permissions: isAllowed ? asked.permissions : {}, scope: 'turn'};
      }
      case 'mcpServer/elicitation/request': {
        // A form with no fields is how Codex asks before a tool of an MCP server.
        if (!asked.requestedSchema || Object.keys(asked.requestedSchema.properties).length > 0) return undefined;
        return {action: decision(await permits(asked.message)), content: {}};
      }
      case 'item/tool/requestUserInput': {
        const answers: Record<string, {answers: string[]}> = {};
        for (const {id: key, question, options} of asked.questions) {
          const labels = options.map(({label}) => label);
          answers[key] = {answers: [await this.#narrator.question(id, question, labels)]};
        }
        return {answers};
      }
      default:
        return undefined;
    }
  }
}

const QUOTED = String.raw`'[^']*'|"(?:[^"\\]|\\.)*"`;
const IN_SHELL = new RegExp(String.raw`^/(?:usr/)?bin/(?:ba|z)?sh -l?c ((?:${QUOTED}|[\w./-])+)$`, 's');

/** Codex names the shell that runs a command. Its hook does not, and the inbox matches the two by their text. */
function withoutShell(command: string): string {
  const unquoted = (part: string) => (part[0] === "'" ? part : part.replace(/\\([$`"\\])/g, '$1')).slice(1, -1);
  return IN_SHELL.exec(command)?.[1]?.replace(new RegExp(QUOTED, 'gs'), unquoted) ?? command;
}
