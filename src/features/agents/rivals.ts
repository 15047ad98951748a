import {MOST_CONTENDERS} from '../../../daemon-client/catalog/compare.ts';
import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import {agentTypes} from '../../../daemon-client/records/agent.ts';
import {newId} from './agent-table.ts';
import {freeName, nameFromGoal} from './naming.ts';
import {planSpawn, type SpawnPlan} from './spawn-plan.ts';
import {namesInUse, storeAgent, type SpawnNeeds} from './spawn.ts';

type Order = ParsedInput<'agent.new'>;

/** Leaves room in a name for the longest type and a number. */
const LONGEST_STEM = 40;
const TYPES = agentTypes.filter((type) => type !== 'command');

/** Stores an agent for each type, all or none, and resolves to their IDs. */
export async function createRivals(
  {type: types, name, ...shared}: ParsedInput<'compare.start'>,
  requestId: string | undefined,
  needs: SpawnNeeds,
): Promise<string[]> {
  const {agents} = needs;
  // The daemon that took this order may have died before it could answer.
  const [earlier] = requestId === undefined ? [] : agents.where('request_id = ?', requestId);
  if (earlier) return agents.where('comparison = ?', earlier.id).map(({id}) => id);

  const planned: [Order, SpawnPlan][] = [];
  for (const contender of readContenders(types)) {
    const order = {...shared, ...contender, args: []};
    planned.push([order, await planSpawn(order, needs)]);
  }

  const stem = [...(name ?? nameFromGoal(shared.goal, 'rival', new Set()))].slice(0, LONGEST_STEM).join('');
  const comparison = newId();
  return agents.together(() =>
    planned.map(([order, plan], index) => {
      // What tells them apart comes first, since a narrow list cuts the end of a name.
      const twins = planned.slice(0, index).filter(([, other]) => other.type === plan.type).length;
      const wanted = `${plan.type}${twins > 0 ? twins + 1 : ''}-${stem}`;
      const named = {...order, name: freeName(wanted, namesInUse(agents, plan.project.id))};
      const id =
        index === 0 ? storeAgent(named, plan, requestId, needs, comparison) : storeAgent(named, plan, undefined, needs);
      agents.update(id, {comparison});
      return id;
    }),
  );
}

function readContenders(lists: readonly string[]): Pick<Order, 'type' | 'model'>[] {
  const words = lists.flatMap((list) => list.split(/[\s,]+/)).filter(Boolean);
  if (words.length < 2 || words.length > MOST_CONTENDERS) {
    throw new Refusal('invalid_request', `A comparison takes 2 to ${MOST_CONTENDERS} agents, not ${words.length}`, {
      guidance: 'Name their types, such as claude,codex. A type may come twice.',
    });
  }
  return words.map((word) => {
    const [, written = '', model] = /^([^:]*)(?::([^-].*))?$/.exec(word) ?? [];
    const type = TYPES.find((known) => known === written.toLowerCase());
    if (type) return {type, model};
    throw new Refusal('invalid_request', `${word} is not TYPE or TYPE:MODEL`, {
      guidance: `The types are ${TYPES.join(', ')}.`,
    });
  });
}
