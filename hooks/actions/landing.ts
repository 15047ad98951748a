import {hasWork} from '../../daemon-client/checkout-text.ts';
import {count} from '../../daemon-client/text.ts';
import {openComparison, rivalsOf} from '../compare/compare-dialog.ts';
import {askToLand, whyNotLand} from '../landing/land-dialog.ts';
import {askToPrune} from '../landing/prune-dialog.ts';
import {surroundings} from '../stores/surroundings.ts';
import type {Action} from './action.ts';
import {giving, suiting, targets, type Order} from './bulk.ts';
import {friendDiffAction} from './friends.ts';

const rebasing = (verb: string, flags: {continue?: true; abort?: true}): Order => ({
  verb,
  whyNot: ({state, pruned, borrowed}) => {
    if (borrowed) return 'is borrowed';
    if (pruned) return 'has no checkout';
    return ['pending', 'starting', 'discarded'].includes(state) ? `is ${state}` : undefined;
  },
  async give({id}) {
    const {status, target, files} = await surroundings.daemon.call('agent.rebase', {agent: id, ...flags});
    if (status === 'conflict') {
      const named = `${count(files.length, 'file')} (${files.slice(0, 3).join(', ')})`;
      throw new Error(`the rebase has stopped at conflicts in ${named}. Resolve them and continue it, or abort it.`);
    }
    const outcomes = {rebased: `is rebased onto ${target}`, up_to_date: `is up to date with ${target}`};
    return status === 'aborted' ? 'is as it was before the rebase' : outcomes[status];
  },
});

const canCompare = () => targets().length > 1 || targets().some((agent) => rivalsOf(agent).length > 0);

export const landingActions: Action[] = [
  {
    id: 'land',
    keys: ['L'],
    summary: 'Land the work; end the agent, or keep it',
    synonyms: 'merge complete reintegrate',
    ...suiting(() => ({verb: 'Land', whyNot: whyNotLand})),
    label: () => (targets().some((agent) => hasWork(agent) && agent.parent === null) ? 'land' : undefined),
    run: () => askToLand(targets()),
  },
  {
    id: 'compare',
    keys: ['='],
    summary: 'Compare with its rivals, or the marked ones',
    view: 'agents',
    label: () => (canCompare() ? 'compare' : undefined),
    whyNot: () => (canCompare() ? undefined : 'Mark the agents to compare, or start rivals: `versus` in the form of n'),
    run: () => openComparison(targets()),
  },
  friendDiffAction,
  {id: 'rebase', keys: [], summary: 'Rebase the agent onto its target', ...giving(() => rebasing('Rebase', {}))},
  {
    id: 'continue_rebase',
    keys: [],
    summary: "Continue the agent's stopped rebase",
    ...giving(() => rebasing('Continue', {continue: true})),
  },
  {
    id: 'abort_rebase',
    keys: [],
    summary: "Abort the agent's stopped rebase",
    ...giving(() => ({
      ...rebasing('Abort the rebase of', {abort: true}),
      consequence: 'Conflicts that were resolved are lost.',
    })),
  },
];

export const pruneAction: Action = {
  id: 'prune',
  keys: [],
  summary: 'Prune the checkouts of landed work',
  run: askToPrune,
};
