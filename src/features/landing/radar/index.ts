import pLimit from 'p-limit';
import {isInQueue} from '../../../../daemon-client/records/landing.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {isAncestor} from '../../checkouts/canonical.ts';
import {operationIn} from '../../checkouts/commit-work.ts';
import type {Feature} from '../../feature.ts';
import type {Below} from '../below.ts';
import type {Landings} from '../queue/landings.ts';
import {lineKey, type Line, type TargetWatch} from '../target-watch.ts';
import {agentsAffected, conflictsOf, tellOfConflicts} from './news.ts';
import {Radar, type Subject} from './radar.ts';

const CHECKPOINTS_AT_ONCE = 4;
/** A worker's work is its orchestrator's, since they share a checkout. */
const HAS_WORK = `state != 'discarded' AND child_policy IS NOT 'agi' AND checkout_id IN
  (SELECT id FROM checkouts WHERE pruned_at IS NULL AND last_checkpoint IS NOT NULL AND files_changed > 0)`;
const HAS_LANDED =
  "state != 'discarded' AND checkout_id IN (SELECT id FROM checkouts WHERE pruned_at IS NULL AND landed != '[]')";

export function conflictRadar(
  below: Below,
  targets: TargetWatch,
  landings: Landings,
): Required<Feature> & {radar: Radar} {
  const {log, feed, publish, agents, checkouts, directory, announce} = below;
  const lineOf = ({checkout_id: id}: AgentRow): Line => checkouts.get(id);
  const linesOf = (rows: readonly AgentRow[]) => [
    ...new Map(rows.map(lineOf).map((line) => [lineKey(line), line])).values(),
  ];

  function subjectsOn(line: Line): Subject[] {
    const isLanding = (id: string) => isInQueue(landings.latestOf(id)?.status ?? 'cancelled');
    return agents
      .where(HAS_WORK)
      .map((agent) => ({
        agent,
        checkout: checkouts.get(agent.checkout_id),
        isLive: !hasEnded(agent.state) || isLanding(agent.id),
      }))
      .filter(({checkout}) => lineKey(checkout) === lineKey(line));
  }

  /** The agent may be another node's. */
  function operationOf(id: string): string | undefined {
    const [agent] = agents.where('id = ?', id);
    return agent && operationIn(checkouts.get(agent.checkout_id));
  }

  const radar = new Radar({log, checkouts, subjectsOn});
  const limit = pLimit(CHECKPOINTS_AT_ONCE);
  const recounts = new KeyedQueue();
  const tips = new Map<string, string>();
  let watched: Line[] | undefined;

  function noteChange(line: Line): void {
    watched = undefined;
    radar.sweepSoon(line);
  }

  /** Work whose landing is taken off the target has to land again. */
  async function recountIfRewound(line: Line, before: string | undefined, tip: string): Promise<void> {
    if (before && (await isAncestor(line.canonical, before, tip))) return;
    const landed = agents.where(HAS_LANDED).filter((agent) => lineKey(lineOf(agent)) === lineKey(line));
    for (const {checkout_id: id} of landed) await checkouts.recount(id);
  }

  radar.on('swept', (now, before) => {
    publish({conflicts: radar.conflicts()});
    for (const id of agentsAffected(before ?? [], now)) if (agents.where('id = ?', id).length > 0) announce(id);
    if (before) agents.together(() => tellOfConflicts(feed, before, now, operationOf));
  });
  checkouts.on('changed', (id) => noteChange(checkouts.get(id)));
  landings.on('changed', ({agent_id: id, status}) => status !== 'checking' && noteChange(lineOf(agents.get(id))));
  feed.on('appended', ({kind, agent_id: id}) => {
    if (id && /^agent\.(pending|completed|failed|stopped|discarded|pruned)$/.test(kind))
      noteChange(lineOf(agents.get(id)));
  });
  targets.interests.push(
    () => (watched ??= linesOf(agents.where(`(${HAS_WORK}) OR (${HAS_LANDED} AND state != 'completed')`))),
  );
  targets.on('fetched', (line, tip) => {
    const before = tips.get(lineKey(line));
    tips.set(lineKey(line), tip);
    if (before === tip) return;
    radar.sweepSoon(line);
    const recounted = recounts.run(lineKey(line), () => recountIfRewound(line, before, tip));
    recounted.catch((err: unknown) => log.warn({err}, 'landed work could not be counted again'));
  });
  directory.additions.push(({id}) => ({conflicts: conflictsOf(id, radar.conflicts())}));

  return {
    radar,
    start() {
      for (const line of linesOf(agents.where(HAS_WORK))) radar.sweepSoon(line);
      return Promise.resolve();
    },
    snapshot: () => ({conflicts: radar.conflicts()}),
    handlers: {
      async 'agent.conflicts'({project}) {
        const inScope = (one: {project: string}) => project === undefined || one.project === project;
        const live = agents.all().filter((agent) => inScope(agent) && !hasEnded(agent.state));
        // One checkout that cannot be read counts as it last was.
        const refresh = (id: string) =>
          checkouts.refresh(id).catch((err: unknown) => log.warn({err}, 'a checkpoint failed'));
        await Promise.all(live.map(({checkout_id: id}) => limit(refresh, id)));
        for (const line of linesOf([...live, ...agents.where(HAS_WORK).filter(inScope)])) {
          // A remote that is out of reach is taken as it was last seen.
          await targets.fetch(line).catch((err: unknown) => log.warn({err}, 'a target branch could not be fetched'));
          await recounts.run(lineKey(line), () => undefined);
          await radar.sweep(line);
        }
        for (const refreshOthers of radar.refreshers) await refreshOthers(project);
        return radar.conflicts().filter(inScope);
      },
    },
  };
}
