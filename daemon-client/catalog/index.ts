import type * as z from 'zod';
import {activityOperations} from './activity.ts';
import {agentOperations} from './agents.ts';
import {backupOperations} from './backup.ts';
import {beadOperations} from './beads.ts';
import {borrowingOperations} from './borrowing.ts';
import {choiceOperations} from './choices.ts';
import {clusterOperations} from './cluster.ts';
import {computeOperations} from './compute.ts';
import {compareOperations} from './compare.ts';
import {forkOperations} from './forks.ts';
import {gitOperations} from './git.ts';
import {conversationOperations} from './conversation.ts';
import {herdOperations} from './herd.ts';
import {historyOperations} from './history.ts';
import {interchangeOperations} from './interchange.ts';
import {landingOperations} from './landing.ts';
import {lineageOperations} from './lineage.ts';
import {messageOperations} from './messages.ts';
import {missionOperations} from './mission.ts';
import type {Operation} from './operation.ts';
import {persistenceOperations} from './persistence.ts';
import {profileOperations} from './profiles.ts';
import {projectOperations} from './projects.ts';
import {reviewOperations} from './review.ts';
import {roleOperations} from './roles.ts';
import {runOperations} from './run.ts';
import {standOperations} from './stand.ts';
import {suggestOperations} from './suggest.ts';
import {supervisionOperations} from './supervision.ts';
import {systemOperations} from './system.ts';
import {teamOperations} from './team.ts';
import {upkeepOperations} from './upkeep.ts';
import {workerOperations} from './workers.ts';

export const API_PREFIX = '/api/v1';

export const catalog = {
  ...agentOperations,
  ...runOperations,
  ...borrowingOperations,
  ...lineageOperations,
  ...forkOperations,
  ...historyOperations,
  ...activityOperations,
  ...messageOperations,
  ...conversationOperations,
  ...choiceOperations,
  ...reviewOperations,
  ...landingOperations,
  ...compareOperations,
  ...upkeepOperations,
  ...herdOperations,
  ...beadOperations,
  ...interchangeOperations,
  ...roleOperations,
  ...teamOperations,
  ...standOperations,
  ...missionOperations,
  ...workerOperations,
  ...supervisionOperations,
  ...suggestOperations,
  ...profileOperations,
  ...projectOperations,
  ...gitOperations,
  ...clusterOperations,
  ...computeOperations,
  ...backupOperations,
  ...systemOperations,
  ...persistenceOperations,
};

type Catalog = typeof catalog;

export type OperationName = keyof Catalog;
export type ClientOperationName = {
  [N in OperationName]: Catalog[N]['runsOn'] extends 'client' ? N : never;
}[OperationName];
export type DaemonOperationName = Exclude<OperationName, ClientOperationName | 'fleet.watch'>;

/** What a caller sends. */
export type Input<N extends OperationName> = z.input<ReturnType<Catalog[N]['input']>>;
/** What a handler gets, with defaults filled in. */
export type ParsedInput<N extends OperationName> = z.output<ReturnType<Catalog[N]['input']>>;
export type Output<N extends OperationName> = z.output<ReturnType<Catalog[N]['output']>>;

export const operations = Object.entries(catalog) as [OperationName, Operation][];

/** The operations that have a command, with the words that follow `caco`. */
export const commands = operations
  .filter(([, declared]) => declared.command !== false)
  .map(([name, declared]) => ({name, words: name.split('.'), operation: declared}));

export type Command = (typeof commands)[number];

export function routeOf(declared: Operation): {method: 'GET' | 'POST' | 'DELETE'; path: string} {
  const [method, path] = declared.route?.split(' ') ?? [];
  if (!path) throw new Error(`"${declared.summary}" runs in the client and has no route`);
  return {method: method as 'GET' | 'POST' | 'DELETE', path: API_PREFIX + path};
}
