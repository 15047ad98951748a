import {isInQueue, type Conflict, type Landing} from '../../daemon-client/records/landing.ts';
import {compileFilter} from '../stores/filter.ts';

/** One row of the Landing view. */
export type Item = {key: string; section: string} & (
  {kind: 'landing'; landing: Landing} | {kind: 'conflict'; conflict: Conflict}
);

const FILTER_FIELDS: Record<string, (item: Item) => string> = {
  status: (item) => (item.kind === 'landing' ? item.landing.status : 'conflict'),
  agent: (item) => namesOf(item).join(' '),
  project: (item) => recordOf(item).project,
};

/** It is on its way to the target branch. */
export function isUnderWay({status}: Landing): boolean {
  return isInQueue(status) || status === 'pr_open';
}

/** The queues and pull requests, the radar, and then the results, which need the operator least. */
export function itemsOf(landings: readonly Landing[], conflicts: readonly Conflict[], filter: string): Item[] {
  const ofLanding = (landing: Landing): Item => ({
    kind: 'landing',
    key: landing.id,
    section: sectionOf(landing),
    landing,
  });
  const ofConflict = (conflict: Conflict): Item => ({
    kind: 'conflict',
    key: conflict.agents.join(' '),
    section: 'CONFLICT RADAR',
    conflict,
  });
  return [
    ...landings.filter(isUnderWay).map(ofLanding),
    ...conflicts.map(ofConflict),
    ...landings.filter((landing) => !isUnderWay(landing)).map(ofLanding),
  ].filter(compileFilter(filter, FILTER_FIELDS, wordsOf));
}

export function agentIdsOf(item: Item): readonly string[] {
  return item.kind === 'landing' ? [item.landing.agent_id] : item.conflict.agents;
}

/** The two that would not merge. */
export function sidesOf({names, target}: Conflict): string {
  return [...names, target].slice(0, 2).join(' and ');
}

function sectionOf({status, project, target}: Landing): string {
  if (isInQueue(status)) return `QUEUE ${project} → ${target}`;
  return status === 'pr_open' ? 'PULL REQUESTS' : 'RECENT';
}

export function recordOf(item: Item): Landing | Conflict {
  return item.kind === 'landing' ? item.landing : item.conflict;
}

function namesOf(item: Item): readonly string[] {
  return item.kind === 'landing' ? [item.landing.agent_name] : item.conflict.names;
}

function wordsOf(item: Item): string {
  const {target, files} = recordOf(item);
  return [...namesOf(item), FILTER_FIELDS.status?.(item), target, ...files].join(' ');
}
