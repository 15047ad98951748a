import type {Agent} from '../../../../daemon-client/records/agent.ts';
import type {Conflict} from '../../../../daemon-client/records/landing.ts';
import type {Feed} from '../../../platform/store/feed.ts';
import {someOf} from '../overlap.ts';

/** The agents whose conflicts differ in any way between two sweeps. */
export function agentsAffected(before: readonly Conflict[], now: readonly Conflict[]): Set<string> {
  const whole = (conflict: Conflict) => JSON.stringify(conflict);
  return new Set(
    [...missingFrom(before, now, whole), ...missingFrom(now, before, whole)].flatMap(({agents}) => agents),
  );
}

/** The feed hears when two parties begin or cease to conflict, and not of each further file. */
export function tellOfConflicts(
  feed: Feed,
  before: readonly Conflict[],
  now: readonly Conflict[],
  operationOf: (agentId: string) => string | undefined,
): void {
  const parties = ({agents}: Conflict) => agents.join();
  for (const {agents, names, project, target, files} of missingFrom(before, now, parties)) {
    const text = `${names[0]} conflicts with ${names[1] ?? target} in ${someOf(files) || 'a renamed folder'}`;
    feed.append('conflict.found', text, {agentId: agents[0], project});
  }
  for (const {agents, names, project, target} of missingFrom(now, before, parties)) {
    // Conflict markers merge cleanly with the target, and nothing is solved by that.
    const operation = agents.length === 1 && operationOf(String(agents[0]));
    const text = operation
      ? `${names[0]} has its conflict with ${target} to resolve, in an unfinished ${operation}`
      : `${names[0]} no longer conflicts with ${names[1] ?? target}`;
    feed.append('conflict.cleared', text, {agentId: agents[0], project});
  }
}

export function conflictsOf(id: string, conflicts: readonly Conflict[]): Agent['conflicts'] {
  return conflicts
    .filter(({agents}) => agents.includes(id))
    .map(({agents, names, target, files}) => {
      const other = 1 - agents.indexOf(id);
      return {agent_id: agents[other] ?? null, name: names[other] ?? target, files};
    });
}

function missingFrom(known: readonly Conflict[], candidates: readonly Conflict[], keyOf: (one: Conflict) => string) {
  const keys = new Set(known.map(keyOf));
  return candidates.filter((conflict) => !keys.has(keyOf(conflict)));
}
