import pLimit from 'p-limit';
import {landingText, MODE_MEANINGS} from '../../daemon-client/landing-text.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {isInQueue, landingModes, type Landing, type LandingMode} from '../../daemon-client/records/landing.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {giveToEach, subjectOf} from '../actions/bulk.ts';
import {openMenu, whileWaiting, type MenuItem} from '../dialogs/menu.ts';
import {explain, notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {planContent, type Prospect} from './plan-document.ts';

export function whyNotLand({state, pruned, landing}: Agent): string | undefined {
  if (['pending', 'starting', 'discarded'].includes(state)) return `is ${state}`;
  if (pruned) return 'has no checkout';
  const isWaiting = landing && isInQueue(landing.status) && landing.status !== 'awaiting_approval';
  return isWaiting ? `is already in the queue: ${landingText(landing, Date.now())}` : undefined;
}

/** Shows what landing would do, and then does it. An agent that cannot be landed keeps none of the others back. */
export function askToLand(agents: readonly Agent[], mode?: LandingMode): Promise<void> {
  const prospects = Promise.all(agents.map((agent) => prospectOf(agent, mode)));
  return whileWaiting(`Land ${subjectOf(agents)}?`, prospects, (known) => offer(known, mode));
}

/** Its rivals are discarded once its work has landed. */
export function askToLandWinner(agent: Agent, rivals: readonly Agent[]): Promise<void> {
  const title = `Land ${agent.name}?`;
  return whileWaiting(title, prospectOf(agent, undefined), (prospect) => {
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

async function prospectOf(agent: Agent, mode: LandingMode | undefined): Promise<Prospect> {
  const why = whyNotLand(agent);
  if (why) return {agent, why};
  return surroundings.daemon.call('landing.plan', {agent: agent.id, mode}).then(
    (plan) => ({agent, plan}),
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
  const ways = ready.every(({agent}) => hasEnded(agent.state))
    ? [way('complete', 'y')]
    : [way('complete', 'y', `end ${whom}`), way('reintegrate', 'r', `keep ${whom}`)];
  const items = [
    ...(ready.length > 0 ? ways : []),
    {label: 'Another mode…', key: 'm', run: () => chooseMode(prospects)},
    {label: 'Cancel', key: 'n'},
  ];
  openMenu({
    title: `Land ${subjectOf((ready.length > 0 ? ready : prospects).map(({agent}) => agent))}?`,
    content: planContent(prospects),
    items,
    index: needsTrust || ready.length === 0 ? items.length - 1 : 0,
  });
}

function stepsFor(prospects: readonly Prospect[]): string[] {
  return [
    ...(prospects.some(({plan}) => plan?.needs_trust) ? ['trust'] : []),
    ...(prospects.some(({plan}) => plan?.uncommitted.length) ? ['commit'] : []),
    'land',
  ];
}

function chooseMode(prospects: readonly Prospect[]): void {
  const agents = prospects.map(({agent}) => agent);
  openMenu({
    title: `How to land ${subjectOf(agents)}`,
    lines: ['For this landing only.'],
    index: landingModes.indexOf(prospects[0]?.plan?.mode ?? 'direct'),
    items: landingModes.map((mode) => ({
      label: mode.padEnd(15) + MODE_MEANINGS[mode],
      run: () => askToLand(agents, mode),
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
    if (needsTrust) await daemon.call('project.trust', {project: agent.project});
    const landing = await daemon.call(order, {agent: agent.id, mode, commit: uncommitted.length > 0});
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
