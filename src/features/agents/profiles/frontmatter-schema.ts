import * as z from 'zod';
import {checkoutTypes} from '../../../../daemon-client/records/checkout.ts';
import {reintegrationSchema} from '../../../platform/config/landing-schema.ts';
import {profileNamesSchema, variableName, variableText} from '../../../platform/config/profile-schema.ts';
import {runtimeTypeSchema} from '../../../platform/config/schema.ts';
import {heartbeatSchema, seconds} from '../../../platform/config/supervision-schema.ts';
import {MCP_SERVER} from '../../../platform/runtimes/mcp.ts';
import {thinkingLevels} from '../../../platform/runtimes/traits/traits.ts';

export const claudeEvents = [
  ...['SessionStart', 'SessionEnd', 'Setup', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure'],
  ...['PostToolBatch', 'PermissionRequest', 'PermissionDenied', 'Notification', 'Stop', 'StopFailure'],
  ...['SubagentStart', 'SubagentStop', 'PreCompact', 'PostCompact', 'TaskCreated', 'TaskCompleted', 'TeammateIdle'],
  ...['InstructionsLoaded', 'ConfigChange', 'CwdChanged', 'FileChanged', 'Elicitation', 'ElicitationResult'],
  ...['UserPromptExpansion', 'WorktreeCreate', 'WorktreeRemove'],
];

/** Claude Code's keys for a subagent that no CLI takes for a whole session. */
export const subagentKeys = ['maxTurns', 'skills', 'memory', 'initialPrompt'] as const;

export const SWITCHED_OFF = '!';
const ALL_TOOLS = /^(\*|all( tools)?|inherit)$/i;
/** A name, with its detail in brackets, which may hold commas and spaces. */
const TOOL_RULE = /[^\s,()“”‘’]+(?:\((?:[^()]|\([^()]*\))*\))?/g;

const asList = (value: unknown): unknown => (Array.isArray(value) ? value : [value]);

function toolList() {
  const rules = z
    .string('must be a list of tools, or their names with commas between them')
    .max(4096)
    .refine((text) => !/[()]/.test(text.replace(TOOL_RULE, '')), 'has a bracket without its pair');
  const split = (text: string) => (ALL_TOOLS.test(text.trim()) ? ['*'] : (text.match(TOOL_RULE) ?? []));
  return z.preprocess(asList, z.array(rules)).transform((texts): string[] => texts.flatMap(split));
}

/** Some tools write `{write: false}`. Such a tool is marked, for `parseProfile` to move to `disallowedTools`. */
function toolsOrSwitches() {
  const asRules = (value: unknown) => {
    const switches = z.record(z.string(), z.boolean()).safeParse(value).data;
    return switches
      ? ['*', ...Object.keys(switches).flatMap((name) => (switches[name] ? [] : SWITCHED_OFF + name))]
      : value;
  };
  return z.preprocess(asRules, toolList());
}

const matcher = () =>
  z
    .string()
    .refine((pattern) => pattern === '*' || isRegExp(pattern), 'is not a regular expression')
    .optional();

function isRegExp(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern));
  } catch {
    return false;
  }
}

/** Shell text alone is a hook, and one hook is a list. */
function hooksOf<Shape extends z.ZodRawShape>(shape: Shape) {
  const hook = z.object({
    type: z.enum(['command']).optional(),
    command: z.string().trim().min(1),
    timeout: seconds().min(1).optional(),
    ...shape,
  });
  const asHook = (value: unknown) => (typeof value === 'string' ? {command: value} : value);
  return z.preprocess(asList, z.array(z.preprocess(asHook, hook))).default([]);
}

/** Claude Code reads a handler's other keys itself, so they are kept as they were written. */
function claudeGroups() {
  const handler = z
    .looseObject({type: z.string().default('command'), command: z.string().optional(), timeout: seconds().optional()})
    .refine(({type, command}) => type !== 'command' || command, 'needs a command');
  const group = z.object({matcher: matcher(), hooks: z.array(z.unknown().pipe(handler))});
  return z.array(group).optional();
}

function mcpServers() {
  const server = z
    .looseObject({
      type: z.enum(['stdio', 'http', 'streamable-http', 'sse', 'ws']).optional(),
      command: z.string().min(1).optional(),
      args: z.array(variableText()).optional(),
      env: z.record(variableName(), variableText()).optional(),
      url: z.string().min(1).optional(),
      headers: z.record(z.string(), variableText()).optional(),
    })
    .refine(({command, url}) => !command !== !url, 'needs either a command or a url');
  const byName = z.record(z.string(), server.nullable()).superRefine((servers, context) => {
    for (const [name, defined] of Object.entries(servers)) {
      const refuse = (message: string) => context.addIssue({code: 'custom', path: [name], message});
      if (defined && name === MCP_SERVER) refuse("is the name of Caco's own server");
      if (defined && !/^[\w-]+$/.test(name)) refuse('must be letters, digits, dashes or underscores');
    }
  });
  // Claude Code takes a list, of names and of definitions by name.
  const item = z.preprocess((value) => (typeof value === 'string' ? {[value]: null} : value), byName);
  const items = (value: unknown) => (typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : asList(value));
  return z.preprocess(items, z.array(item)).default([]);
}

/** YAML reads a bare `false` as such, and Claude Code also takes a number for `effort`. */
function thinking() {
  const level = (value: unknown) => (typeof value === 'boolean' ? (value ? 'medium' : 'off') : value);
  return z.preprocess(level, z.enum(thinkingLevels)).optional();
}

function buildSchema() {
  return z.object({
    name: z.string().optional(),
    mixins: profileNamesSchema().optional(),
    type: runtimeTypeSchema().optional(),
    command: z.string().optional(),
    model: z.string().optional(),
    models: z
      .object(Object.fromEntries(runtimeTypeSchema().options.map((type) => [type, z.string()])))
      .partial()
      .optional(),
    thinking: thinking(),
    effort: z.preprocess((value) => (typeof value === 'number' ? undefined : value), thinking()).optional(),
    tools: toolsOrSwitches().optional(),
    disallowedTools: toolList().default([]),
    mcpServers: mcpServers(),
    permissions: z.enum(['default', 'bypass']).optional(),
    permissionMode: z
      .enum(['default', 'manual', 'acceptEdits', 'auto', 'dontAsk', 'plan', 'bypassPermissions'])
      .optional(),
    sandbox: z.boolean().optional(),
    checkout_type: z.enum(checkoutTypes).optional(),
    role: z.string().optional().catch(undefined),
    heartbeat: heartbeatSchema(),
    reintegration: reintegrationSchema(),
    hooks: z
      .object({
        ...Object.fromEntries(claudeEvents.map((event) => [event, claudeGroups()])),
        ...{on_start: hooksOf({}), on_complete: hooksOf({})},
        ...{before_tool: hooksOf({matcher: matcher()}), after_tool: hooksOf({matcher: matcher()})},
        ...{before_complete: hooksOf({}), before_reintegration: hooksOf({})},
      })
      .prefault({}),
    ...Object.fromEntries(subagentKeys.map((key) => [key, z.unknown().optional()])),
  });
}

let schema: ReturnType<typeof buildSchema> | undefined;

/** It is built on first use, since a daemon that spawns nothing has no need of it. */
export const frontmatterSchema = () => (schema ??= buildSchema());

/** The same, but these keys count as not written, whatever they hold. One under `hooks` is named `hooks.EVENT`. */
export function schemaIgnoring(keys: readonly string[]): z.ZodType<Frontmatter> {
  function ignoring(object: z.ZodObject, prefix: string) {
    const ignored = Object.entries<z.ZodType>(object.shape).filter(([key]) => keys.includes(prefix + key));
    const asMissing = (field: z.ZodType) => z.unknown().transform(() => field.parse(undefined));
    return object.extend(Object.fromEntries(ignored.map(([key, field]) => [key, asMissing(field)])));
  }
  const hooks = ignoring(frontmatterSchema().shape.hooks.unwrap(), 'hooks.').prefault({});
  return ignoring(frontmatterSchema().extend({hooks}), '') as unknown as z.ZodType<Frontmatter>;
}

export type Frontmatter = z.infer<ReturnType<typeof buildSchema>>;
