import {once} from 'node:events';
import {setTimeout as delay} from 'node:timers/promises';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {isRefusal, Refusal} from '../../../../daemon-client/errors.ts';
import {isInQueue, type Landing} from '../../../../daemon-client/records/landing.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Directory} from '../../agents/directory.ts';
import type {Call, Caller, Handlers} from '../../feature.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import type {Checker} from '../checks/checker.ts';
import type {LandingRow, Landings} from './landings.ts';
import type {Orders} from './orders.ts';
import type {PullRequestWatch} from './pull-request-watch.ts';
import type {Steering} from './steering.ts';
import type {Successes} from './successes.ts';
import {evidenceOf, isAgentsFault, remedyFor} from './wording.ts';

/** After this, a list shows its pull requests as they were last known. */
const GITHUB_PATIENCE_MS = 10_000;

type Waiting = Pick<ParsedInput<'agent.complete'>, 'wait' | 'wait_secs'>;

interface Needs {
  agents: AgentTable;
  directory: Directory;
  landings: Landings;
  orders: Orders;
  steering: Steering;
  successes: Successes;
  checker: Checker;
  pullRequestWatch: PullRequestWatch;
}

/** `agent.complete`, which calls `onPlaced` once the landing is in its queue. */
export type Complete = (input: ParsedInput<'agent.complete'>, call: Call, onPlaced: () => void) => Promise<Landing>;

export function queueHandlers(needs: Needs): {handlers: Handlers; complete: Complete} {
  const {agents, directory, landings, orders, steering, successes, checker, pullRequestWatch} = needs;

  async function ask(
    input: ParsedInput<'agent.complete'>,
    {caller, requestId}: Call,
    endsAgent: boolean,
    onPlaced?: () => void,
  ) {
    const {mode, message, friend} = input;
    const uncommitted = input.commit ? 'commit' : 'refuse';
    const id = await directory.find(input, caller);
    const landing = await orders.place(id, {
      endsAgent,
      askedBy: caller.kind,
      friend,
      mode,
      uncommitted,
      message,
      requestId,
    });
    onPlaced?.();
    return answer(landing, input, caller);
  }

  async function answer({id, agent_id: agentId}: LandingRow, {wait, wait_secs: seconds}: Waiting, caller: Caller) {
    if (!wait) return landings.record(landings.get(id));

    const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
    try {
      while (isInQueue(landings.get(id).status)) await once(landings, 'changed', {signal});
      if (landings.get(id).mode === 'pr_auto_merge') await pullRequestWatch.look(id);
      // An agent waits no further, since it must hear the answer before its own end.
      if (caller.kind === 'operator') {
        await successes.untilShared(id);
        while (agents.get(agentId).intent === 'complete') await once(agents, 'changed', {signal});
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    return unlessTurnedDown(landings.get(id));
  }

  function unlessTurnedDown(row: LandingRow): Landing {
    const landing = landings.record(row);
    const {id, status, reason, agent_name: name} = landing;
    if (isInQueue(status)) {
      throw new Refusal('landing_unfinished', `The landing of ${name} is still ${status}`, {
        guidance: 'It goes on. `caco landing list` follows it.',
        landing,
      });
    }
    if (status !== 'rejected' && status !== 'cancelled') return landing;

    const log = row.cause === 'check_failed' ? evidenceOf(row, checker.logOf(agents.get(row.agent_id), id)) : '';
    const forOperator = `${status === 'rejected' ? 'Put that right, then' : 'If it should land,'} run \`caco landing retry ${id}\`.`;
    const remedy = isBeyondReach(agents.get(row.agent_id))
      ? remedyFor(row, landing, 'operator')
      : `The agent's next step: ${remedyFor(row, landing)}`;
    throw new Refusal(
      'landing_rejected',
      [`The work of ${name} did not land: ${reason}`, log].filter(Boolean).join('\n'),
      {
        guidance: isAgentsFault(row) ? remedy : forOperator,
        ...{landing, files: landing.files, log},
      },
    );
  }

  async function find({landing: text, cwd}: ParsedInput<'landing.log'>, caller: Caller): Promise<LandingRow> {
    const [exact] = landings.where('id = ?', text);
    if (exact) return exact;
    const agentId = await directory.find({agent: text, cwd}, caller).catch((error: unknown) => {
      if (!isRefusal(error, 'agent_not_found')) throw error;
    });
    const [found, other] = agentId
      ? [landings.latestOf(agentId)]
      : landings.where('substr(id, 1, length(?)) = ?', text, text);
    if (found && !other) return found;
    const message = agentId
      ? `${agents.get(agentId).name} has had no landing`
      : `No single landing or agent matches ${text}`;
    throw new Refusal('landing_not_found', message, {guidance: '`caco landing list` shows them.'});
  }

  const handlers: Handlers = {
    'agent.complete': (input, call) => ask(input, call, true),
    'agent.reintegrate': (input, call) => ask(input, call, false),
    'landing.plan': async (input, {caller}) => orders.plan(await directory.find(input, caller), input),

    async 'landing.list'({project, limit}) {
      await Promise.race([pullRequestWatch.lookAtAll(), delay(GITHUB_PATIENCE_MS, undefined, {ref: false})]);
      return listLandings(landings, limit, project);
    },

    async 'landing.log'(input, {caller}) {
      const {id, agent_id: agentId} = await find(input, caller);
      return {text: checker.logOf(agents.get(agentId), id)};
    },

    'landing.approve': async (input, {caller}) => landings.record(steering.approve(await find(input, caller))),
    'landing.move': async (input, {caller}) =>
      landings.record(steering.move(await find(input, caller), input.position)),
    'landing.cancel': async (input, {caller}) =>
      landings.record(steering.cancel(await find(input, caller), 'the operator cancelled it')),

    async 'landing.retry'(input, {caller, requestId}) {
      const [repeated] = requestId ? landings.where('request_id = ?', requestId) : [];
      if (repeated) return answer(repeated, input, caller);
      const landing = await find(input, caller);
      steering.refuseUnless(
        landing,
        ['rejected', 'cancelled'],
        'Only one that was rejected or cancelled is tried again.',
      );
      return answer(await orders.retry(landing, requestId), input, caller);
    },
  };
  return {handlers, complete: (input, call, onPlaced) => ask(input, call, true, onPlaced)};
}

export function listLandings(landings: Landings, results: number, project?: string): Landing[] {
  return [...landings.unfinished(), ...landings.results(results, project)]
    .map((landing) => landings.record(landing))
    .filter((landing) => project === undefined || landing.project === project);
}
