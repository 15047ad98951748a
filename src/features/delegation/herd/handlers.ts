import {once} from 'node:events';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {checkStart} from '../../agents/order-handlers.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Call, Handlers} from '../../feature.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import type {Below} from '../below.ts';
import type {LentPlaces} from '../lent-places.ts';
import type {Audit} from './audit.ts';
import {ChildFiles} from './child-files.ts';
import {readDefinitions, rosterOf} from './definitions.ts';
import {findingsOf, type HerdTable} from './herd-table.ts';
import type {Kin} from './kin.ts';
import type {Outcomes} from './outcomes.ts';
import type {Questions} from './questions.ts';
import type {Shepherd} from './shepherd.ts';
import {spawnChild} from './spawn-child.ts';
import {steer} from './steer.ts';
import {Taker} from './take.ts';

const CLOSE_WAIT_MS = 30_000;

export type HerdNeeds = Below & {
  herd: HerdTable;
  kin: Kin;
  audit: Audit;
  outcomes: Outcomes;
  questions: Questions;
  shepherd: Shepherd;
  places: LentPlaces;
};

/** What a parent, or the operator, does with children. */
export function parentHandlers(needs: HerdNeeds): Handlers {
  const {stateFolder, agents, directory, starter, herd, kin, audit, outcomes, questions, shepherd, places} = needs;
  const taker = new Taker(needs);

  async function until(holds: () => boolean, signal: AbortSignal): Promise<boolean> {
    try {
      while (!holds()) await once(herd, 'changed', {signal});
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    return holds();
  }

  /** Resolves to nothing if the wait ends first. */
  async function outcomeOf(id: string, {caller, hungUp}: Call, limit: AbortSignal[] = []) {
    const parent = kin.parentOf(caller);
    const hasOutcome = () => herd.get(id).outcome !== null;
    shepherd.visit(id);
    if (!(await places.during(parent, () => until(hasOutcome, AbortSignal.any([hungUp, ...limit]))))) return undefined;
    if (parent && !hungUp.aborted) outcomes.noteRead(id);
    const child = herd.get(id);
    const {outcome, verdict, question} = child;
    return {outcome, verdict, question, findings: findingsOf(child), result: herd.reportOf(id).result};
  }

  async function close(children: readonly AgentRow[], {caller}: Call): Promise<void> {
    const why = `${kin.nameOf(caller)} closed it`;
    for (const {id} of children) {
      shepherd.visit(id);
      if (isOpen(agents.get(id))) outcomes.close(agents.get(id), why, {isKnownToParent: caller.kind === 'agent'});
      shepherd.visit(id);
    }
    await until(() => children.every(({id}) => herd.get(id).phase === 'closed'), AbortSignal.timeout(CLOSE_WAIT_MS));
  }

  /** The operator may have resumed one that was closed. */
  const isOpen = (agent: AgentRow) => herd.get(agent.id).phase !== 'closed' || !isBeyondReach(agent);

  return {
    async 'herd.spawn'(order, call) {
      const parent = kin.parentOf(call.caller);
      checkStart(order, needs);
      const requestId = call.requestId && `${parent?.id ?? 'herd'} ${call.requestId}`;
      // The daemon that took this order may have died before it could answer.
      const [earlier] = requestId ? agents.where('request_id = ?', requestId) : [];
      const id = earlier?.id ?? (await spawnChild(needs, order, parent, requestId));
      starter.admitQueue();
      const answer = order.sync || order.async === false ? await outcomeOf(id, call) : undefined;
      return {...directory.describe(id), ...answer};
    },

    async 'herd.status'(input, {caller}) {
      const parent = kin.parentOf(caller);
      const roster = await rosterOf(await readDefinitions(needs, parent, input));
      const {children} = await kin.named(input, caller);
      return places.during(parent, () => ({children: children.map(({id}) => directory.describe(id)), roster}));
    },

    async 'herd.wait'({wait_secs: seconds, ...selector}, call) {
      const {id, name} = await kin.child(selector, call.caller);
      const limit = AbortSignal.timeout(Math.ceil(seconds * 1000));
      const answer = await outcomeOf(id, call, [limit]);
      if (answer) return {id, name, ...answer};
      throw new Refusal('agent_unfinished', `${name} has no outcome yet: ${agents.get(id).reason}`, {
        guidance: 'It goes on. Wait again, or end your turn: its outcome comes as a message.',
        agent: directory.describe(id),
      });
    },

    async 'herd.steer'({text, ...selector}, {caller, requestId}) {
      const {id} = await kin.child(selector, caller);
      shepherd.visit(id);
      steer(needs, agents.get(id), {sender: kin.nameOf(caller), body: text, requestId});
      shepherd.visit(id);
      return directory.describe(id);
    },

    async 'herd.reply'({text, ...selector}, {caller, requestId}) {
      const {id} = await kin.child(selector, caller);
      shepherd.visit(id);
      await questions.reply(agents.get(id), {sender: kin.nameOf(caller), body: text, requestId});
      shepherd.visit(id);
      return directory.describe(id);
    },

    async 'herd.close'({all, ...selector}, call) {
      const {children, isOne} = await kin.named(selector, call.caller);
      if (!isOne && !all) {
        throw new Refusal('invalid_request', 'No child was named', {
          guidance: 'Name one, or close them with `all` (`--all`).',
        });
      }
      const isOperatorsOwn = call.caller.kind === 'operator' && selector.agent === undefined;
      const chosen = children.filter((child) => isOne || (isOpen(child) && !(isOperatorsOwn && child.parent_id)));
      await close(chosen, call);
      return chosen.map(({id}) => directory.describe(id));
    },

    'herd.take': async (selector, {caller}) => ({files: await taker.take(await kin.child(selector, caller))}),

    async 'herd.report'(selector, {caller}) {
      const agent = await kin.anyChild(selector, caller);
      const {outcome = null, verdict = null, question = null, findings = []} = {...directory.record(agent).delegation};
      const {result, log} = herd.reportOf(agent.id);
      const spent = agent.child_policy === 'herd' ? herd.get(agent.id).spent_result : null;
      const text = result ?? new ChildFiles(stateFolder, agent).result(spent)?.text ?? null;
      return {task: agent.goal, result: text, outcome, verdict, findings, question, log};
    },

    'herd.accept': () => ({files: audit.acceptAll()}),
  };
}
