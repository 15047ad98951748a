import {hostname} from 'node:os';
import * as z from 'zod';
import {cliOf, runtimes, type RuntimeType} from '../runtimes/index.ts';
import {commandRuleSchema, screenRuleSchema} from '../screens/rule.ts';
import {boardSchema, rolesSchema, turnsSchema} from './board-schema.ts';
import {clusterSchema} from './cluster-schema.ts';
import {computeSchema} from './compute-schema.ts';
import {nameSchema} from './field-schemas.ts';
import {checkoutTypeSchema, friendSchema, gitSchema, noOwnFriend} from './git-schema.ts';
import {guardSchema} from './guard-schema.ts';
import {projectHooksSchema} from './hooks-schema.ts';
import {hostsSchema, projectHostSchema} from './hosts-schema.ts';
import {integrationSchema, remoteSchema} from './landing-schema.ts';
import {llmSchema} from './llm-schema.ts';
import {persistentSchema} from './persistent-schema.ts';
import {profileNamesSchema, variablesSchema} from './profile-schema.ts';
import {standSchema} from './stand-schema.ts';
import {
  budgetSchema,
  governorSchema,
  heartbeatSchema,
  notifySchema,
  priceSchema,
  remediationSchema,
  restartSchema,
  seconds,
} from './supervision-schema.ts';

const concurrency = () => z.object({max_agents: z.int().min(0).optional()}).prefault({});

const ownAgents = () => z.object({heartbeat: heartbeatSchema()}).prefault({});

const rulesOfEachType = Object.fromEntries(
  [...new Set((Object.keys(runtimes) as RuntimeType[]).map(cliOf))].map((type) => [
    type,
    z.array(type === 'command' ? commandRuleSchema : screenRuleSchema).default([]),
  ]),
);

export const runtimeTypeSchema = () => z.enum(Object.keys(runtimes) as RuntimeType[]);

const agentDefaults = () =>
  z
    .object({
      type: runtimeTypeSchema().optional(),
      checkout_type: checkoutTypeSchema().optional(),
      profile: profileNamesSchema().optional(),
      model: z.string().optional(),
    })
    .prefault({});

function uniqueNames(entries: readonly {name: string}[], context: z.RefinementCtx): void {
  entries.forEach((entry, index) => {
    if (entries.findIndex((other) => other.name === entry.name) === index) return;
    context.addIssue({code: 'custom', path: [index, 'name'], message: `${entry.name} is declared twice`});
  });
}

function defaultNodeName(): string {
  return (
    hostname()
      .split('.')[0]
      ?.replace(/[^\w-]/g, '-') || 'localhost'
  );
}

/** What a team may commit in `.cacophony/project.yaml`. */
export const projectSettingsSchema = z.object({
  concurrency: concurrency(),
  checkout_bootstrap: z.string().optional(),
  agent_defaults: agentDefaults(),
  integration: integrationSchema(),
  hooks: projectHooksSchema(),
  board: boardSchema(),
  roles: rolesSchema(),
  turns: turnsSchema(),
  stand: standSchema(),
});
export type ProjectSettings = z.infer<typeof projectSettingsSchema>;

const keyName = z.union([z.string(), z.int().transform(String)]);
const color = z
  .string()
  .regex(
    /^(#[\da-f]{6}|default|gray|black|(red|green|yellow|blue|magenta|cyan|white)(bright)?)$/i,
    'must be a colour name such as cyan, or a quoted "#rrggbb"',
  );

export const configSchema = z.object({
  node: nameSchema().default(defaultNodeName),
  nodes: z
    .array(
      z.object({
        name: nameSchema(),
        concurrency: concurrency(),
        agents: ownAgents(),
        labels: z.array(nameSchema()).max(64).default([]),
        preferred: z.boolean().default(false),
        ssh: z
          .string()
          .regex(/^\w[\w.@:%/[\]-]*$/, 'must be a destination of ssh, such as USER@HOST')
          .optional(),
      }),
    )
    .superRefine(uniqueNames)
    .default([]),
  cluster: clusterSchema(),
  concurrency: concurrency(),
  agent_defaults: agentDefaults(),
  env: variablesSchema(),
  agents: z
    .object({
      async_spawn: z.boolean().default(false),
      startup_warning_secs: seconds().default(60),
      stop_grace_secs: seconds().default(5),
      stale_after_secs: seconds().min(1).default(600),
      recording: z.object({max_mb: z.int().min(0).max(256).default(16)}).prefault({}),
      restart: restartSchema,
      heartbeat: heartbeatSchema(),
      remediation: remediationSchema,
      persistent: persistentSchema(),
      runtime: hostsSchema(),
      transient_compute: computeSchema(),
    })
    .prefault({}),
  projects: z
    .array(
      z.object({
        name: nameSchema(),
        remote: z.string().min(1).optional(),
        home: nameSchema().optional(),
        remotes: z.array(remoteSchema()).superRefine(uniqueNames).default([]),
        git: gitSchema(),
        friends: z.array(friendSchema()).superRefine(uniqueNames).default([]),
        ...projectSettingsSchema.shape,
        env: variablesSchema(),
        agents: ownAgents(),
        agent_runtime: projectHostSchema(),
        budget: budgetSchema(),
      }),
    )
    .superRefine(uniqueNames)
    .superRefine(noOwnFriend)
    .default([]),
  screen_rules: z.object(rulesOfEachType).prefault({}),
  llm: llmSchema(),
  notify: notifySchema,
  prices: z.array(priceSchema).default([]),
  budget: budgetSchema(),
  governor: governorSchema,
  guard: guardSchema(),
  herd: z
    .object({
      timeout_secs: seconds().min(1).default(1800),
      rescue_secs: seconds().default(180),
      answer_secs: seconds().default(300),
      max_children: z.int().min(0).default(32),
    })
    .prefault({}),
  sandbox: z
    .object({readable: z.array(z.string().regex(/^~?\//, 'must start with / or ~/')).max(256).default([])})
    .prefault({}),
  agi: z
    .object({review_secs: seconds().min(1).default(300), max_sleep_secs: seconds().min(1).default(86_400)})
    .prefault({}),
  suggest: z
    .object({model: z.string().min(1).default('smart'), default_n: z.int().min(1).max(20).default(5)})
    .prefault({}),
  cockpit: z
    .object({
      theme: z.enum(['terminal', 'dark', 'light', 'mono']).default('terminal'),
      colors: z
        .object({accent: color, muted: color, good: color, warning: color, bad: color, border: color})
        .partial()
        .prefault({}),
      keys: z.record(z.string(), z.union([keyName.transform((key) => [key]), z.array(keyName)])).default({}),
      mouse: z.boolean().default(true),
    })
    .prefault({}),
});
export type Config = z.infer<typeof configSchema>;
