import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Selector} from '../../agents/directory.ts';
import {matchAgents, onlyMatch} from '../../agents/matching.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Caller} from '../../feature.ts';
import type {Below} from '../below.ts';
import {childrenOf, refuseIfChild} from '../children.ts';

/** Says whose children a caller may act on: an agent on its own, and the operator on any. */
export class Kin {
  readonly #needs: Pick<Below, 'agents' | 'directory'>;

  constructor(needs: Pick<Below, 'agents' | 'directory'>) {
    this.#needs = needs;
  }

  /** The caller as a parent. The operator is none. */
  parentOf(caller: Caller): AgentRow | undefined {
    const agent = caller.kind === 'agent' ? this.#needs.agents.get(caller.id) : undefined;
    if (agent) refuseIfChild(agent);
    return agent;
  }

  nameOf(caller: Caller): string {
    return caller.kind === 'agent' ? `agent ${this.#needs.agents.get(caller.id).name}` : 'the operator';
  }

  /** A child of either policy. */
  async anyChild(selector: Selector, caller: Caller): Promise<AgentRow> {
    const agent = await this.#find(selector, caller);
    if (agent.child_policy !== null) return agent;
    throw notAChild(`${agent.name} is not a child`);
  }

  async child(selector: Selector, caller: Caller): Promise<AgentRow> {
    const agent = await this.anyChild(selector, caller);
    if (agent.child_policy === 'herd') return agent;
    throw new Refusal('child_not_found', `${agent.name} is an orchestrator's worker`, {guidance: 'Use `caco agi`.'});
  }

  /** The child that is named, or the children of the parent that is, or else the caller's. */
  async named(
    {agent: text, ...scope}: Partial<Selector>,
    caller: Caller,
  ): Promise<{children: AgentRow[]; isOne: boolean}> {
    const {agents} = this.#needs;
    const agent = text === undefined ? this.parentOf(caller) : await this.#find({agent: text, ...scope}, caller);
    if (agent?.child_policy) return {children: [await this.child({agent: agent.id}, caller)], isOne: true};
    const children = agent ? childrenOf(agents, agent.id, 'herd') : agents.where("child_policy = 'herd'");
    const isListed = ({state, project}: AgentRow) => state !== 'discarded' && project === (scope.project ?? project);
    return {children: children.filter(isListed), isOne: false};
  }

  /** For what only a child does, to itself. */
  async itself(selector: Selector, caller: Caller): Promise<AgentRow> {
    const agent = this.#needs.agents.get(await this.#needs.directory.find(selector, caller));
    if (agent.child_policy === 'herd') return agent;
    throw new Refusal('child_not_found', `${agent.name} was not started by \`herd spawn\``, {
      guidance: 'To ask the operator, use `choices ask`. To report, end your turn with your answer.',
    });
  }

  async #find(selector: Selector, caller: Caller): Promise<AgentRow> {
    const {agents, directory} = this.#needs;
    const parent = this.parentOf(caller);
    if (!parent) return agents.get(await directory.find(selector, caller));
    const own = matchAgents([...agents.where('parent_id = ?', parent.id), parent], selector.agent);
    if (own.length > 0) return onlyMatch(own, selector.agent);
    throw notAChild(`${parent.name} has no child named ${selector.agent}`);
  }
}

function notAChild(message: string): Refusal {
  return new Refusal('child_not_found', message, {guidance: '`caco herd status` lists the children.'});
}
