import type {Tool} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import {commands, routeOf, type Command} from '../../../daemon-client/catalog/index.ts';
import type {Operation} from '../../../daemon-client/catalog/operation.ts';
import {isOffered, type Audience} from './audience.ts';

type Property = z.core.JSONSchema.JSONSchema;

/** Most clients give up on a call after a minute, so a wait is longer than this only if its caller says so. */
const USUAL_WAIT_SECS = 45;

/** Every command that the daemon carries out is a tool. */
export const toolCommands = commands.filter(({operation}) => operation.runsOn !== 'client');

export function toolName({words}: Command): string {
  return words.join('_').replaceAll('-', '_');
}

/** Without an audience, the operator's. */
export function listTools(audience: Audience | undefined): Tool[] {
  return toolCommands
    .filter((command) => !audience || isOffered(command, audience))
    .map((command) => ({
      name: toolName(command),
      description: descriptionOf(command.operation),
      inputSchema: inputSchemaOf(command, audience !== undefined),
      annotations:
        routeOf(command.operation).method === 'GET'
          ? {readOnlyHint: true}
          : {readOnlyHint: false, destructiveHint: command.operation.destructive ?? false},
    }));
}

/** The inputs that a tool's caller may give. Text that the command reads from a file is given as it is. */
export function parametersOf(operation: Operation): {properties: Record<string, Property>; required: string[]} {
  const {properties = {}, required = []} = z.toJSONSchema(operation.input(), {io: 'input'});
  const {file} = operation.command || {};
  const given = Object.entries(properties as Record<string, Property>)
    .filter(([key, {supplied, commandLineOnly}]) => !commandLineOnly && (!supplied || key === file?.into))
    .map(([key, property]): [string, Property] => [key, forTool(key, property)]);
  return {properties: Object.fromEntries(given), required};
}

export function inputSchemaOf({words, operation}: Command, isAgent: boolean): Tool['inputSchema'] {
  const {properties, required} = parametersOf(operation);
  if (!isAgent) return {type: 'object', properties, required};

  // An agent works on its own project's board, under its own name.
  if (operation.runsOn === 'project_home')
    for (const key of ['project', 'as', 'fence', 'force']) delete properties[key];
  const {agent, project, ...others} = properties;
  if (words[0] === 'herd') {
    // Caco lifts the time limit for its agents' calls, so a parent waits for as long as its child takes.
    delete others.wait_secs?.default;
    // It names only its own children, and never itself.
    return {type: 'object', properties: {...(agent && {agent}), ...others}, required};
  }
  if (agent && required.includes('agent')) agent.description += '; default: you';
  return {
    type: 'object',
    // An agent can name only itself in these, so the means of naming one would just take up its context.
    properties: operation.callers === 'self' ? others : properties,
    required: required.filter((key) => key !== 'agent'),
  };
}

/** Patterns are left to the server: they are long, and some model providers refuse a request for one that they cannot read. */
function forTool(key: string, {pattern, propertyNames, supplied, ...property}: Property): Property {
  if (property.maximum === Number.MAX_SAFE_INTEGER) delete property.maximum;
  if (key === 'wait_secs') property.default = Math.min(Number(property.default), USUAL_WAIT_SECS);
  property.description &&= withoutFlags(property.description);
  return property;
}

export function descriptionOf({summary, details}: Operation): string {
  return withoutFlags(details ? `${summary}. ${details}` : summary);
}

/** The catalog speaks of `--dry-run` where a tool has `dry_run`. */
function withoutFlags(text: string): string {
  return text.replace(/`--([a-z-]+)`/g, (_, flag: string) => `\`${flag.replaceAll('-', '_')}\``);
}
