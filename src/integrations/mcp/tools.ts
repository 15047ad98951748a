import type {Tool} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import {commands, routeOf, type Command} from '../../../daemon-client/catalog/index.ts';
import type {Operation} from '../../../daemon-client/catalog/operation.ts';
import {isOffered, type Audience} from './audience.ts';

type Property = z.core.JSONSchema.JSONSchema;

/** Most clients give up on a call after a minute, so a wait is longer than this only if its caller says so. */
const USUAL_WAIT_SECS = 45;
/** These inputs need no description. */
const SELF_EVIDENT = ['project', 'limit', 'wait_secs'];

/** Every command that the daemon carries out is a tool. */
export const toolCommands = commands.filter(({operation}) => operation.runsOn !== 'client');

export function toolName({words}: Command): string {
  return words.join('_').replaceAll('-', '_');
}

/** Without an audience, the operator's. */
export function listTools(audience: Audience | undefined): Tool[] {
  return toolCommands
    .filter((command) => !audience || isOffered(command, audience))
    .map((command) => {
      const {operation} = command;
      const changing = {...(!audience && {readOnlyHint: false}), destructiveHint: operation.destructive ?? false};
      return {
        name: toolName(command),
        description: descriptionOf(operation),
        inputSchema: audience ? agentsSchemaOf(command) : {type: 'object', ...parametersOf(operation)},
        annotations: routeOf(operation).method === 'GET' ? {readOnlyHint: true} : changing,
      };
    });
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

/** Some clients put every schema in each request to the model, so an agent's has only what it needs to know. */
export function agentsSchemaOf({words: [group], operation}: Command): Tool['inputSchema'] {
  const parameters = parametersOf(operation);
  const {agent, wait_secs: wait} = parameters.properties;
  // A parent names only its own children, and never itself.
  const isAboutItself = group !== 'herd' && parameters.required.includes('agent');
  if (agent && isAboutItself) agent.description += '; default: you';
  // Caco lifts the time limit for its agents' calls, so a parent waits for as long as its child takes.
  if (group === 'herd') delete wait?.default;

  const needless = [
    // It works on its own project's board, under its own name.
    ...(operation.runsOn === 'project_home' ? ['project', 'as', 'fence', 'force'] : []),
    ...(operation.callers === 'self' ? ['agent', 'project'] : []),
    ...(group === 'herd' ? ['project'] : []),
  ];
  const properties = Object.entries(parameters.properties).filter(([key]) => !needless.includes(key));
  const required = parameters.required.filter((key) => key !== 'agent' || !isAboutItself);
  return {
    type: 'object',
    properties: Object.fromEntries(properties.map(([key, property]) => [key, inBrief(key, property)])),
    ...(required.length > 0 && {required}),
  };
}

/** A refusal names the bound that was broken. */
function inBrief(key: string, {description, type, enum: choices, default: usual, anyOf, items}: Property): Property {
  const kept = {
    description: SELF_EVIDENT.includes(key)
      ? undefined
      : description?.replace('ID, unique prefix, full ID or name', 'name or ID'),
    type,
    enum: choices,
    default: Array.isArray(usual) ? undefined : usual,
    anyOf: anyOf?.map((each) => inBrief(key, each)),
    items: items && inBrief(key, items as Property),
  };
  return Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined));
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
