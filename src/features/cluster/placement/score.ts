import type {PlacementReason} from '../../../../daemon-client/records/node.ts';
import type {Presence} from '../mesh/presence.ts';

/** A node as the scheduler sees it. */
export interface Candidate extends Omit<Presence, 'address'> {
  isSelf: boolean;
  isReachable: boolean;
  /** Another node has made it for one agent. */
  isMachine: boolean;
  /** Its agents that have not ended, and those that are on their way to it. */
  agents: number;
}

/** What an agent needs of its node. */
export interface Wants {
  type?: string | undefined;
  labels?: readonly string[] | undefined;
  project?: {name: string; home: string} | undefined;
  /** The one node that will do, and why. */
  only?: {node: string; why: string} | undefined;
}

export interface Verdict {
  candidate: Candidate;
  score: number;
  /** Why it is not eligible. */
  reasons: string[];
  /** Its only fault is that it is full, so an agent could wait there. */
  couldQueue: boolean;
}

export interface Choice {
  node: string;
  reason: PlacementReason;
}

/** Best first. Half of a score is room for agents, a quarter idle cores, and a quarter free memory. */
export function judge(candidates: readonly Candidate[], wants: Wants): Verdict[] {
  const rank = ({candidate}: Verdict) => Number(candidate.preferred);
  return candidates
    .map((candidate) => {
      const {agents, max_agents: most, cores, load, free_memory_mb: free, memory_mb: memory} = candidate;
      const room = most === null ? cores / (cores + agents) : Math.max(0, most - agents) / Math.max(1, most);
      const score = 50 * room + 25 * Math.max(0, 1 - load / cores) + 25 * Math.min(1, free / memory);
      const faults = faultsOf(candidate, wants);
      const full = most !== null && agents >= most ? [`it is full, at max_agents ${most}`] : [];
      return {candidate, score: Math.round(score), reasons: [...faults, ...full], couldQueue: faults.length === 0};
    })
    .sort(
      (one, other) =>
        rank(other) - rank(one) ||
        other.score - one.score ||
        Number(other.candidate.isSelf) - Number(one.candidate.isSelf) ||
        one.candidate.agents - other.candidate.agents ||
        one.candidate.name.localeCompare(other.candidate.name),
    );
}

/** The nodes to try, in order. If all are full, the agent waits on one of them, and on this one if it can. */
export function choose(verdicts: readonly Verdict[]): Choice[] {
  const eligible = verdicts.filter(({reasons}) => reasons.length === 0).map(({candidate}) => candidate);
  const usual = eligible.length === 1 ? 'only_eligible_node' : 'highest_score';
  const full = verdicts
    .filter(({reasons, couldQueue}) => reasons.length > 0 && couldQueue)
    .map(({candidate}) => candidate);
  return [
    ...eligible.map(({name, preferred}): Choice => ({node: name, reason: preferred ? 'operator_preferred' : usual})),
    ...full
      .sort((one, other) => Number(other.isSelf) - Number(one.isSelf))
      .map(({name}): Choice => ({node: name, reason: 'fleet_fallback'})),
  ];
}

function faultsOf(candidate: Candidate, {type, labels = [], project, only}: Wants): string[] {
  const home = candidate.projects.find(({name}) => name === project?.name)?.home;
  return [
    !candidate.isReachable && 'it is out of reach',
    candidate.draining && 'it is drained',
    candidate.isMachine && "it is one agent's short-lived machine",
    only && only.node !== candidate.name && only.why,
    type && !candidate.runtimes.includes(type) && `${type} is not installed on it`,
    ...labels.map((label) => !candidate.labels.includes(label) && `it lacks the label ${label}`),
    project && home && home !== project.home && `its ${project.name} is another project, at home on ${home}`,
  ].filter((fault) => typeof fault === 'string');
}
