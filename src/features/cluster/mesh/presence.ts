import {hash} from 'node:crypto';
import {availableParallelism, freemem, loadavg, totalmem} from 'node:os';
import * as z from 'zod';
import {agentTypes} from '../../../../daemon-client/records/agent.ts';
import type {Config} from '../../../platform/config/schema.ts';
import {build} from '../../../platform/installation.ts';
import {findProgram} from '../../../platform/process/find-program.ts';
import {runtimes} from '../../../platform/runtimes/index.ts';
import type {Declaration} from '../../checkouts/projects.ts';

const MB = 1024 * 1024;
/** These are meant to differ between machines. */
const OWN_SECTIONS = ['node', 'nodes', 'cluster', 'concurrency', 'cockpit', 'notify', 'env', 'sandbox'];

/** What a project's home asks of work that lands from elsewhere. */
export type Terms = Pick<Declaration, 'integration' | 'checkout_bootstrap' | 'agent_defaults' | 'remotes'> & {
  has_remote: boolean;
};

const offerSchema = () =>
  z.object({
    name: z.string().regex(/^\w[\w.-]{0,63}$/),
    home: z.string(),
    /** config.yaml names the home. */
    is_declared: z.boolean(),
    /** The node has the project only through its home. */
    is_adopted: z.boolean(),
    /** A digest of its remote, unless that is a working folder of the node's own. */
    remote: z.string().nullable(),
    created_at: z.string(),
    trusted: z.boolean(),
    terms: z.custom<Terms>().optional(),
  });
export type Offer = z.infer<ReturnType<typeof offerSchema>>;

/** What a node says of itself, every few seconds. Nothing stores it but the other nodes. */
export const presenceSchema = () =>
  z.object({
    identity: z.string(),
    name: z.string(),
    /** Of its present connection. */
    address: z.string().regex(/^\w+$/),
    farewell: z.enum(['away', 'left']).optional(),
    version: z.string(),
    build: z.string(),
    /** A digest of each section. */
    config: z.record(z.string(), z.string()),
    draining: z.boolean(),
    preferred: z.boolean(),
    labels: z.array(z.string()),
    ssh: z.string().optional(),
    max_agents: z.int().nullable(),
    cores: z.int().min(1),
    load: z.number(),
    free_memory_mb: z.int(),
    memory_mb: z.int().min(1),
    runtimes: z.array(z.string()),
    projects: z.array(offerSchema()),
    /** The short-lived nodes that it has made. One that is over is to be forgotten, and not heard again. */
    machines: z.array(z.object({name: z.string(), agent_id: z.string(), is_over: z.boolean()})).optional(),
    /** The last event that it has put in the journal. */
    feed_sent: z.int(),
    /** Each changes when its agents' work does, or its suggestions do. */
    work: z.string(),
    suggestions: z.string(),
  });
export type Presence = z.infer<ReturnType<typeof presenceSchema>>;

export function digestOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value) ?? '').slice(0, 12);
}

export function installedRuntimes(environment: NodeJS.ProcessEnv): string[] {
  return agentTypes.filter((type) => {
    const {program} = runtimes[type];
    return !program || findProgram(program.name, environment);
  });
}

/** The part of a presence that the machine and its config give. */
export function describeMachine(config: Config) {
  const {node: name, nodes, concurrency} = config;
  const own = nodes.find((node) => node.name === name);
  const {transient_compute: providers, ...agents} = config.agents;
  const shared = Object.entries({...config, agents}).filter(([section]) => !OWN_SECTIONS.includes(section));
  return {
    ...{name, version: build.version, build: build.id},
    config: Object.fromEntries(shared.map(([section, value]) => [section, digestOf(value)])),
    ...{preferred: own?.preferred ?? false, labels: own?.labels ?? [], ssh: own?.ssh},
    max_agents: own?.concurrency.max_agents ?? concurrency.max_agents ?? null,
    cores: availableParallelism(),
    load: Number(loadavg()[0]?.toFixed(1)),
    free_memory_mb: Math.round(freemem() / MB),
    memory_mb: Math.round(totalmem() / MB),
    runtimes: installedRuntimes(process.env),
  } satisfies Partial<Presence>;
}
