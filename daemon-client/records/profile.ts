import * as z from 'zod';
import {agentTypes} from './agent.ts';

/** Where a profile was found, which decides whether it may run commands and loosen approvals. */
export const origins = ['target_branch', 'uncommitted', 'operator', 'built_in'] as const;
export type Origin = (typeof origins)[number];

/** What a refresh can change. `rules` are thinking, tools, MCP servers and hooks. */
export const profileParts = [
  ...['prompt', 'model', 'command', 'permissions', 'rules', 'mixins'],
  ...['landing', 'heartbeat', 'role'],
] as const;
export type ProfilePart = (typeof profileParts)[number];

const profileFile = () => z.object({name: z.string(), source: z.string(), origin: z.enum(origins)});

export const profileEntry = () =>
  profileFile().extend({
    description: z.string(),
    type: z.enum(agentTypes).nullable(),
    /** The source of the profile that wins this name, if it is another. */
    shadowed_by: z.string().nullable(),
    errors: z.array(z.string()),
    warnings: z.array(z.string()),
  });
export type ProfileEntry = z.infer<ReturnType<typeof profileEntry>>;

/** A profile with its mixins laid in. It holds no value of an MCP server's `env` or `headers`. */
export const profileRecord = () =>
  z.object({
    name: z.string(),
    description: z.string(),
    /** In order: a later one wins. */
    files: z.array(profileFile()),
    retired: z.array(z.string()),
    type: z.enum(agentTypes).nullable(),
    command: z.string().nullable(),
    thinking: z.string().nullable(),
    permissions: z.enum(['default', 'bypass']),
    sandbox: z.boolean(),
    permission_mode: z.string().nullable(),
    /** Without a list, every tool is allowed. */
    tools: z.array(z.string()).nullable(),
    disallowed_tools: z.array(z.string()),
    /** `runs` is the program or the URL. A server of the CLI's own config has none. */
    mcp_servers: z.array(z.object({name: z.string(), runs: z.string().nullable()})),
    hooks: z.array(z.object({event: z.string(), matcher: z.string().nullable(), command: z.string()})),
    checkout_type: z.string().nullable(),
    mode: z.string().nullable(),
    role: z.string(),
    heartbeat: z.record(z.string(), z.unknown()),
    prompt: z.string(),
    runtimes: z.array(
      z.object({type: z.enum(agentTypes), model: z.string().nullable(), unenforced: z.array(z.string())}),
    ),
    warnings: z.array(z.string()),
    /** Why a spawn with it would be refused. */
    problem: z.string().nullable(),
  });
export type ProfileRecord = z.infer<ReturnType<typeof profileRecord>>;
