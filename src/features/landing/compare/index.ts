import {MOST_CONTENDERS} from '../../../../daemon-client/catalog/compare.ts';
import type {Output, ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {isRefusal, Refusal} from '../../../../daemon-client/errors.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {diffBase} from '../../checkouts/diff-base.ts';
import {changedFiles} from '../../checkouts/diff.ts';
import type {Caller, Feature} from '../../feature.ts';
import type {Below} from '../below.ts';
import type {Complete} from '../queue/handlers.ts';
import type {Landings} from '../queue/landings.ts';
import type {TargetWatch} from '../target-watch.ts';
import {contendersWith, Picks} from './picks.ts';
import {Trials} from './trials.ts';

/** Sets agents' work side by side, and lands the best through the merge queue. */
export function comparisons(
  below: Below,
  targets: TargetWatch,
  landings: Landings,
  complete: Complete,
): Omit<Feature, 'snapshot'> {
  const {stateFolder, store, log, projects, checkouts, agents, directory, lifecycle, announce} = below;
  const trials = new Trials({stateFolder, store, projects, checkouts, agents, targets});
  const picks = new Picks({log, store, agents, lifecycle, landings});

  trials.on('changed', announce);
  landings.on('changed', ({agent_id: id}) => picks.follow(id));
  agents.on('changed', (id) => agents.get(id).state === 'discarded' && trials.giveUp(id, 'it was discarded'));
  directory.additions.push((agent) => ({trial: trials.of(agent)}));

  async function find({with: others, ...selector}: ParsedInput<'compare.show'>, caller: Caller): Promise<AgentRow[]> {
    const first = agents.get(await directory.find(selector, caller));
    if (!others && first.comparison !== null) return contendersWith(agents, first);
    const names = others?.split(',').flatMap((name) => name.trim() || []) ?? [];
    const ids = await Promise.all(names.map((agent) => directory.find({...selector, agent}, caller)));
    const found = [...new Set([first.id, ...ids])].map((id) => agents.get(id));
    if (found.length > MOST_CONTENDERS) {
      const message = `A comparison takes 2 to ${MOST_CONTENDERS} agents, not ${found.length}`;
      throw new Refusal('invalid_request', message, {guidance: 'Choose fewer.'});
    }
    if (found.length > 1) return found;
    throw new Refusal('invalid_request', `${first.name} has no rivals`, {guidance: 'Name other agents with --with.'});
  }

  async function describe({id, checkout_id: checkoutId}: AgentRow): Promise<Output<'compare.show'>[number]> {
    const checkpoint = await checkouts.current(checkoutId).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
    });
    if (!checkpoint) return {...directory.describe(id), files: []};
    const checkout = checkouts.get(checkoutId);
    const files = await changedFiles(checkout.canonical, await diffBase(checkout, checkpoint), checkpoint);
    return {
      ...directory.describe(id),
      files: files.map(({path, status, added, removed}) => ({path, status, added, removed})),
    };
  }

  return {
    start() {
      picks.followAll();
      trials.resume();
      return Promise.resolve();
    },
    handlers: {
      'compare.show': async (input, {caller}) => Promise.all((await find(input, caller)).map(describe)),

      async 'compare.check'(input, {caller}) {
        const contenders = await find(input, caller);
        const done = Promise.all(contenders.map((agent) => trials.run(agent)));
        if (!input.async) await done;
        return Promise.all(contenders.map(describe));
      },

      'compare.log': async (input, {caller}) => ({text: trials.logOf(agents.get(await directory.find(input, caller)))}),

      async 'compare.land'(input, call) {
        const winner = agents.get(await directory.find(input, call.caller));
        picks.refuseUnlessOpen(winner);
        return complete({...input, agent: winner.id}, call, () => picks.pick(winner));
      },
    },
  };
}
