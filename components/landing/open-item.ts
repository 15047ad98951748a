import {isInQueue, type Conflict, type Landing} from '../../daemon-client/records/landing.ts';
import {age, count, oneLine} from '../../daemon-client/text.ts';
import {sidesOf} from '../../hooks/landing/items.ts';
import {landingLook} from '../../hooks/landing/look.ts';
import {landingStore, selectedItem} from '../../hooks/landing/selection.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {span, toRow, wrap, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {agentById} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {landingViewer} from '../../hooks/viewer/viewer.ts';
import {titleBar} from '../kit/bar.ts';
import {viewerSource} from '../kit/viewer-source.ts';

/** The rule, and the least of the output that is worth showing. */
const LINES_BELOW_FACTS = 4;
const GOAL_CHARACTERS = 120;

export const itemTitle = titleBar([landingStore, landingViewer.store], (theme) => {
  const item = selectedItem();
  const name =
    item && (item.kind === 'landing' ? `${item.landing.agent_name} → ${item.landing.target}` : sidesOf(item.conflict));
  const isLive = item?.kind === 'landing' && item.landing.status === 'checking';
  const isFollowing = landingViewer.store.getState().top === 'end';
  return {
    name: toRow(span(name ?? '', theme.strong)),
    aside: isLive ? toRow(isFollowing ? span('following', theme.muted) : span('scrolled', theme.warning)) : undefined,
    isFocused: false,
  };
});

const output = viewerSource(landingViewer);
let linesAbove = 0;

/** The facts stay in view above the files and the output, which scroll. */
export const itemBody: Source = {
  watches: [...output.watches, landingStore, clockStore],
  paint({width, height}) {
    const [item, theme] = [selectedItem(), themeStore.getState()];
    if (!item) return {rows: []};
    const facts = item.kind === 'landing' ? landingFacts(item.landing, theme) : conflictFacts(item.conflict, theme);
    const above = facts
      .flatMap((row) => wrap(row, width, {atWords: true}))
      .slice(0, Math.max(1, height - LINES_BELOW_FACTS));
    linesAbove = above.length + 1;
    const {rows} = output.paint({width, height: Math.max(1, height - linesAbove)});
    return {rows: [...above, toRow(span('┄'.repeat(width), theme.border)), ...rows]};
  },
  onMouse: (mouse) => output.onMouse?.({...mouse, y: mouse.y - linesAbove}),
};

function landingFacts(landing: Landing, theme: Theme): Row[] {
  const {project, mode, order, asked_by: askedBy, attempt, head, reason, status, pull_request: pull} = landing;
  const {words, tone} = landingLook(landing);
  const facts = [
    `${project} · ${mode} · ${head.slice(0, 7)}`,
    `asked by ${askedBy === 'agent' ? 'the agent' : 'you'} ${age(landing.created_at, Date.now())} ago`,
    order === 'complete' ? 'ends the agent' : 'keeps the agent',
    ...(attempt > 1 ? [`attempt ${attempt}`] : []),
  ];
  // A reason may start with the same words, and that of a pull request has its address.
  const rest = reason.startsWith(words)
    ? reason.slice(words.length)
    : `${status === 'pr_open' ? '. It' : ':'} ${reason}`;
  return [
    toRow(span(words, {...theme[tone], bold: true}), span(rest.slice(0, 1000))),
    ...(pull && !reason.includes(pull.url) ? [toRow(span(pull.url, theme.accent))] : []),
    toRow(span(facts.join(' · '), theme.muted)),
    ...workOf(landing, theme),
  ];
}

/** The agent's changes and conflicts are as they are now, which says nothing of a landing that is over. */
function workOf(landing: Landing, theme: Theme): Row[] {
  const agent = agentById(landing.agent_id);
  if (!agent) return [];
  const {goal, changes, conflicts} = agent;
  const size = changes ? [span(`${count(changes.files, 'file')}, +${changes.added} -${changes.removed}`)] : [];
  const radar = conflicts.map(({name}) => span(`⚠ ${name}`, theme.warning));
  const purpose = goal ? [span(oneLine(goal.slice(0, GOAL_CHARACTERS)), theme.muted)] : [];
  const parts = [...(isInQueue(landing.status) && !landing.friend ? [...size, ...radar] : []), ...purpose];
  return [toRow(...parts.flatMap((part, index) => (index > 0 ? [span(' · '), part] : [part])))];
}

function conflictFacts({agents, files, target}: Conflict, theme: Theme): Row[] {
  const advice =
    agents.length > 1
      ? 'Whichever lands second will be sent back to resolve it.'
      : `Its landing would be sent back. A rebase onto ${target} brings the conflict into its checkout.`;
  return [
    toRow(
      span('⚠ Would not merge', {...theme.warning, bold: true}),
      span(`: ${count(files.length, 'file')}, uncommitted work included.`),
    ),
    toRow(span(advice, theme.muted)),
  ];
}
