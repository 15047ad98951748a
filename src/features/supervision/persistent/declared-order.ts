import {isDeepStrictEqual} from 'node:util';
import {catalog} from '../../../../daemon-client/catalog/index.ts';
import {parseInput} from '../../../../daemon-client/catalog/fields.ts';
import type {Declaration} from '../../../platform/config/persistent-schema.ts';
import {rememberOrder, type Order} from '../../agents/lineage/successor-order.ts';
import type {AgentRow} from '../../agents/rows.ts';

const USUAL_GOAL = 'Follow your instructions.';
const COMPARED = ['project', 'profile', 'type', 'command', 'model', 'base', 'checkout_type', 'args', 'variables'];

/** No client stands behind the order, so the agent gets the daemon's environment. */
export function declaredOrder(name: string, declared: Declaration): Order {
  const {project, profile, type, command, model, base, checkout_type, args, env} = declared;
  const goal = declared.goal ?? (command ? undefined : USUAL_GOAL);
  const order = {name, goal, project, profile, type, command, model, base, checkout_type, args, env};
  return parseInput(catalog['agent.new'].input(), {...order, environment: {...process.env}}) as Order;
}

/** The keys in which a declaration differs from the order that made its agent. */
export function changedKeys(agent: AgentRow, order: Order): string[] {
  const before = JSON.parse(agent.spawn_order ?? '{}') as Record<string, unknown>;
  const now = JSON.parse(rememberOrder(order)) as Record<string, unknown>;
  const changed = COMPARED.filter((key) => !isDeepStrictEqual(before[key], now[key]));
  const keys = changed.map((key) => (key === 'variables' ? 'env' : key));
  return (order.goal ?? '') === agent.goal ? keys : [...keys, 'goal'];
}
