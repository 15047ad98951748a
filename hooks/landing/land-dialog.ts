import pLimit from 'p-limit';
import {friendsWithWork} from '../../daemon-client/checkout-text.ts';
import {landingText, MODE_MEANINGS} from '../../daemon-client/landing-text.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {isInQueue, landingModes, type Landing, type LandingMode} from '../../daemon-client/records/landing.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {giveToEach, subjectOf} from '../actions/bulk.ts';
import {openMenu, whileWaiting, type MenuItem} from '../dialogs/menu.ts';
import {explain, notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {planContent, workElsewhere, type Prospect} from './plan-document.ts';

export function whyNotLand({state, pruned, borrowed, landing}: Agent): string | undefined {
  if (borrowed) return 'is borrowed';
  if (['pending', 'starting', 'discarded'].includes(state)) return `is ${state}`;
  if (pruned) return 'has no checkout';
  const isWaiting = landing && isInQueue(landing.status) && landing.status !== 'awaiting_approval';
  return isWaiting ? `is already in the queue: ${landingText(landing, Date.now())}` : undefined;
}

/**
 * Shows what landing would do, and then does it. An agent that cannot be landed keeps none of the others back. Its work
 * in friend projects comes first, one at a time, unless `project` says otherwise.
 */
export function askToLand(agents: readonly Agent[], mode?: LandingMode, project?: string): Promise<void> {
  const prospects = Promise.all(agents.map((agent) => prospectOf(agent, mode, project)));
  return whileWaiting(`Land ${subjectOf(agents)}?`, prospects, (known) => offer(known, mode));
}

/** Its rivals are discarded once its work has landed. */
export function askToLandWinner(agent: Agent, rivals: readonly Agent[]): Promise<void> {
  const title = `Land ${agent.name}?`;
  return whileWaiting(title, prospectOf(agent, undefined, agent.project), (prospect) => {
    const {plan, why} = prospect;
    if (!plan) return notify(`${agent.name} ${why}`, 'warning');
    const winning = {
      label: sentence([...stepsFor([prospect]), `discard ${subjectOf(rivals)}`]),
      key: 'y',
      needsReading: plan.needs_trust,
      run: () => land([prospect], 'compare.land', undefined),
    };
    const content = planContent([{...prospect, rivals}]);
    openMenu({title, content, isDangerous: true, items: [{label: 'Cancel', key: 'n'}, winning]});
  });
}

async function prospectOf(agent: Agent, mode: LandingMode | undefined, project: string | undefined): Promise<Prospect> {
  const why = whyNotLand(agent);
  if (why) return {agent, why};
  const friend = project === agent.project ? undefined : (project ?? friendsWithWork(agent)[0]?.project);
  return surroundings.daemon.call('landing.plan', {agent: agent.id, friend, mode}).then(
    (plan) => ({agent, plan, friend}),
    (error: unknown) => ({agent, why: `cannot be landed. ${explain(error)}`}),
  );
}

function offer(prospects: readonly Prospect[], mode: LandingMode | undefined): void {
  const ready = prospects.filter(({plan}) => plan);
  const needsTrust = ready.some(({plan}) => plan?.needs_trust);
  const way = (order: Landing['order'], key: string, ...ending: string[]): MenuItem => ({
    label: sentence([...stepsFor(ready), ...ending]),
    key,
    needsReading: needsTrust,
    run: () => land(prospects, `agent.${order}`, mode),
  });

  const whom = ready.length === 1 ? 'it' : 'them';
  const leavesWork = ready.some((prospect) => workElsewhere(prospect).length > 0);
  const [end, keep] = [way('complete', 'y', `end ${whom}`), way('reintegrate', 'r', `keep ${whom}`)];
  const ways = ready.every(({agent}) => hasEnded(agent.state))
    ? [way(leavesWork ? 'reintegrate' : 'complete', 'y')]
    : leavesWork
      ? [keep, end]
      : [end, keep];
  const canLand = ready.some(({plan}) => !plan?.is_busy);
  const items = [
    ...(canLand ? ways : []),
    ...otherProjects(prospects),
    {label: 'Another mode…', key: 'm', run: () => chooseMode(prospects)},
    {label: 'Cancel', key: 'n'},
  ];
  openMenu({
    title: `Land ${subjectOf((ready.length > 0 ? ready : prospects).map(({agent}) => agent))}?`,
    content: planContent(prospects),
    items,
    index: needsTrust || !canLand ? items.length - 1 : 0,
  });
}

function stepsFor(prospects: readonly Prospect[]): string[] {
  return [
    ...(prospects.some(({plan}) => plan?.needs_trust) ? ['trust'] : []),
    ...(prospects.some(({plan}) => plan?.uncommitted.length) ? ['commit'] : []),
    'land',
  ];
}

function otherProjects([only, second]: readonly Prospect[]): MenuItem[] {
  if (!only || second) return [];
  const {agent, friend, plan} = only;
  const projects = [agent.project, ...friendsWithWork(agent).map(({project}) => project)];
  const others =
    projects.length > 1 ? projects.filter((project) => !plan || project !== (friend ?? agent.project)) : [];
  return others.map((project) => ({
    label: `Its work in ${project}…`,
    run: () => askToLand([agent], undefined, project),
  }));
}

function chooseMode(prospects: readonly Prospect[]): void {
  const [only, second] = prospects;
  const project = only?.plan && !second ? (only.friend ?? only.agent.project) : undefined;
  const agents = prospects.map(({agent}) => agent);
  openMenu({
    title: `How to land ${subjectOf(agents)}`,
    lines: ['For this landing only.'],
    index: landingModes.indexOf(prospects[0]?.plan?.mode ?? 'direct'),
    items: landingModes.map((mode) => ({
      label: mode.padEnd(15) + MODE_MEANINGS[mode],
      run: () => askToLand(agents, mode, project),
    })),
  });
}

function land(
  prospects: readonly Prospect[],
  order: `agent.${Landing['order']}` | 'compare.land',
  mode: LandingMode | undefined,
): Promise<void> {
  const {daemon} = surroundings;
  const known = new Map(prospects.map((prospect) => [prospect.agent, prospect]));

  async function give(agent: Agent): Promise<string> {
    const {needs_trust: needsTrust, uncommitted = []} = known.get(agent)?.plan ?? {};
    const friend = known.get(agent)?.friend;
    if (needsTrust) await daemon.call('project.trust', {project: friend ?? agent.project});
    const landing = await daemon.call(order, {agent: agent.id, friend, mode, commit: uncommitted.length > 0});
    return isInQueue(landing.status)
      ? `is in the queue for ${landing.target}`
      : `is ${landing.status}: ${landing.reason}`;
  }
  // One at a time, so that they join the queue in the order of the list.
  const inOrder = pLimit(1);
  const whyNot = (agent: Agent) => known.get(agent)?.why;
  notify(`Landing ${subjectOf([...known.keys()].filter((agent) => !whyNot(agent)))}…`);
  return giveToEach({verb: 'Land', whyNot, give: (agent) => inOrder(give, agent)}, [...known.keys()]);
}

function sentence(steps: readonly string[]): string {
  const text = steps.join(', ').replace(/, (?=[^,]*$)/, ' and ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}
