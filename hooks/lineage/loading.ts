import {pointTitle, recordText} from '../../daemon-client/lineage-text.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import type {DecisionPoint} from '../../daemon-client/records/decision-point.ts';
import {age, oneLine} from '../../daemon-client/text.ts';
import {usageFacts} from '../../daemon-client/usage-text.ts';
import {selectionStore, shownAgent} from '../agents/selection.ts';
import {filesOf} from '../review/loading.ts';
import {agentById, fleetStore} from '../stores/fleet.ts';
import {explain} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import {diffContent} from '../viewer/diff/diff-document.ts';
import {message, type Content} from '../viewer/document.ts';
import {factsContent} from '../viewer/facts-document.ts';
import {detailViewer} from '../viewer/viewer.ts';
import {currentStop, isShowingLineage, outlineStore, shownTimeline, type Timeline} from './outline.ts';

const MOST_POINTS = 1000;
const MOST_RECORDS = 200;
const LONGEST_GOAL = 500;
/** Longer than the gap between repeats of a held key. */
const SETTLE_MS = 60;

/** What is under the cursor, whose diff or history is beneath the outline or on its way there. */
let previewed: {subject: string; timer: NodeJS.Timeout} | undefined;

for (const store of [outlineStore, selectionStore, uiStore, fleetStore]) store.subscribe(keepPreviewCurrent);

/** `version` tells whether anything has changed since the last time. */
export async function loadTimeline({id}: Agent): Promise<{version: string; show: () => void}> {
  const timeline: Timeline = await surroundings.reader
    .call('decision-point.list', {agent: id, limit: MOST_POINTS, summary_only: true})
    .then(
      (points) => ({agentId: id, points: points.toReversed()}),
      (error: unknown) => ({agentId: id, points: [], problem: explain(error)}),
    );
  return {
    version: JSON.stringify(timeline),
    show() {
      if (shownAgent()?.id !== id) return;
      const {cursor} = outlineStore.getState();
      const isHeld = uiStore.getState().focus === 'lineage';
      outlineStore.setState({timeline, cursor: cursor ?? (isHeld ? timeline.points[0]?.id : undefined)});
    },
  };
}

function keepPreviewCurrent(): void {
  const stop = isShowingLineage() && shownTimeline() ? currentStop() : undefined;
  const agent = stop?.member?.agent;
  const subject = stop && [shownAgent()?.id, stop.key, agent?.state, agent?.lineage.at(-1)?.at].join();
  // Nothing moves under a reader.
  if (subject === previewed?.subject || (previewed && uiStore.getState().focus === 'reader')) return;

  clearTimeout(previewed?.timer);
  previewed = undefined;
  if (!stop || !subject) return;
  const show = async () => {
    const loading = stop.point ? changesAt(stop.point) : historyOf(stop.member.agent);
    const content = await loading.catch((error: unknown) => message(` ${explain(error)}`, 'bad'));
    if (previewed?.subject === subject) detailViewer.open(content, 'start');
  };
  detailViewer.open(message(' Loading…'), 'start');
  previewed = {subject, timer: setTimeout(() => void show(), SETTLE_MS).unref()};
}

async function changesAt(point: DecisionPoint): Promise<Content> {
  const input = {agent: point.agent_id, decision_point_id: point.id, skip_huge: true};
  const diff = await surroundings.reader.call('decision-point.diff', input);
  if (diff.files.length === 0) return message(` No file had changed at ${pointTitle(point)}.`);
  const {checkpoint, patch} = diff;
  const rest = {range: {kind: 'whole'}, comments: [], folds: new Map()} as const;
  return diffContent({agentId: point.agent_id, checkpoint, patch, files: filesOf(diff), ...rest});
}

async function historyOf({id}: Agent): Promise<Content> {
  const agent = await surroundings.reader.call('agent.status', {agent: id, lineage_participant: id});
  const nameOf = (relative: string) => agentById(relative)?.name ?? relative;
  const ago = (at: string) => `${age(at, Date.now())} ago`;
  const history = agent.lineage
    .slice(-MOST_RECORDS)
    .map((record) => [ago(record.at), recordText(record, id, nameOf)] as const);
  const facts = {
    id: agent.full_id,
    kind: [agent.type, agent.model, agent.profile].filter(Boolean).join(' · '),
    [agent.state]: oneLine(agent.reason),
    goal: oneLine(agent.goal.slice(0, LONGEST_GOAL)),
    cost: usageFacts(agent).cost ?? null,
  };
  return factsContent([
    {heading: 'History', facts: [...history.toReversed(), [ago(agent.created_at), 'created']]},
    {heading: 'Agent', facts},
  ]);
}
