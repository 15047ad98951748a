import * as z from 'zod';
import {agentRecord} from './agent.ts';
import {boardSummaryRecord} from './bead.ts';
import {allowRuleRecord, choiceRecord} from './choice.ts';
import {feedEventRecord} from './feed.ts';
import {incidentRecord} from './health.ts';
import {conflictRecord, landingRecord} from './landing.ts';
import {clusterRecord} from './node.ts';
import {projectRecord} from './project.ts';
import {suggestSummaryRecord} from './suggestion.ts';
import {usageRecord} from './usage.ts';

export const daemonRecord = () =>
  z.object({pid: z.int(), version: z.string(), build: z.string(), started_at: z.iso.datetime()});

export const cockpitSettingsRecord = () =>
  z.object({
    theme: z.string(),
    colors: z.record(z.string(), z.string()),
    keys: z.record(z.string(), z.array(z.string())),
    mouse: z.boolean(),
  });

export const nodeRecord = () =>
  z.object({
    name: z.string(),
    daemon: daemonRecord(),
    config_error: z.string().nullable(),
    cockpit: cockpitSettingsRecord(),
    notify: z.object({events: z.array(z.string()), bell: z.boolean(), title: z.boolean()}),
  });
export type NodeInfo = z.infer<ReturnType<typeof nodeRecord>>;

export const snapshotRecord = () =>
  z.object({
    revision: z.int(),
    node: nodeRecord(),
    projects: z.array(projectRecord()),
    agents: z.array(agentRecord()),
    feed: z.array(feedEventRecord()),
    choices: z.array(choiceRecord()),
    allow_rules: z.array(allowRuleRecord()),
    /** The queues in their order, the open pull requests, and then the latest results, newest first. */
    landings: z.array(landingRecord()),
    conflicts: z.array(conflictRecord()),
    incidents: z.array(incidentRecord()),
    suggest: suggestSummaryRecord(),
    board: boardSummaryRecord(),
    usage_today: usageRecord(),
    cluster: clusterRecord().nullable(),
  });
export type Snapshot = z.infer<ReturnType<typeof snapshotRecord>>;

/** What one revision changed: some agents, the new feed events, and any other part whole. */
export type Delta = Pick<Snapshot, 'revision'> & Partial<Snapshot>;
