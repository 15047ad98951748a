import type {RoleRules} from '../../../platform/config/board-rules.ts';
import type {Feed} from '../../../platform/store/feed.ts';
import {newId, type AgentTable} from '../../agents/agent-table.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Starter} from '../../agents/starter.ts';
import type {Mailbox} from '../../messages/mailbox.ts';
import {actorFor} from '../beads/actor.ts';
import type {BeadParts} from '../beads/index.ts';
import type {Crew} from '../roles/crew.ts';
import type {Letters} from '../roles/letters.ts';
import type {RolePlan, RolePlans} from '../roles/role-plans.ts';
import type {Job, Jobs} from './jobs.ts';
import {runaway} from './runaway.ts';
import {firstThatFit, turnPrompt} from './turn-prompt.ts';
import type {TurnTable} from './turn-table.ts';

/** Nothing tells of a profile that has been written or mended. */
const PLAN_AGAIN_MS = 10_000;

interface Needs extends Pick<BeadParts, 'beads' | 'claims' | 'records' | 'rulebook' | 'workplaces'> {
  feed: Feed;
  agents: AgentTable;
  starter: Starter;
  mailbox: Mailbox;
  letters: Letters;
  crew: Crew;
  plans: RolePlans;
  jobs: Jobs;
  turns: TurnTable;
}

/** Begins the turns of driven roles. One transaction stores a turn with its claim, its prompt and its queued run. */
export class Dispatcher {
  readonly #needs: Needs;
  /** By role: what the feed last said was waiting. */
  readonly #pending = new Map<string, string>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Resolves to how soon it should be asked again, if no event may come. */
  async drive(project: string, role: RoleRules): Promise<number | undefined> {
    const {crew, plans, rulebook, starter, turns} = this.#needs;
    const isSetUp = crew.ownOf(project, role.name) && !plans.problemOf(project, role.name);
    if (isSetUp && !this.#due(project, role)) return undefined;
    const planned = await plans.of(project, role);
    if (!planned) return PLAN_AGAIN_MS;
    if (starter.closed) return undefined;

    try {
      if (!crew.ownOf(project, role.name)) crew.addOwn(planned);
      for (let job = this.#due(project, role); job; job = this.#due(project, role)) await this.#take(job, planned);
      turns.keepLastLogs(project, role.name, rulebook.of(project).turns.logs);
    } catch (error) {
      plans.noteProblem(project, role, error);
    }
    return undefined;
  }

  #due(project: string, role: RoleRules): Job | undefined {
    const {jobs, feed, starter} = this.#needs;
    const job = starter.closed ? undefined : jobs.next(project, role);
    const hindrance = job && jobs.hindrance(project, role);
    const key = `${project} ${role.name}`;
    if (!hindrance) this.#pending.delete(key);
    if (!job || !hindrance) return job;

    if (this.#pending.get(key) !== job.cause) {
      feed.append('turn.pending', `${role.name} has a turn to take (${job.cause}), and ${hindrance.text}`, {project});
    }
    this.#pending.set(key, job.cause);
    return undefined;
  }

  async #take(job: Job, planned: RolePlan): Promise<void> {
    const {agents, beads, crew, workplaces, starter} = this.#needs;
    if (job.agent) {
      const {agent} = job;
      agents.together(() => {
        if (this.#stopsRunaway(agent, planned, job)) return;
        agents.queueRun(agent.id, 'wake');
        this.#begin(agent.id, job, planned);
      });
    } else {
      const id = newId();
      const inheritance = await workplaces.inheritance(job.bead, id);
      const {offered, status} = beads.get(job.bead.key);
      if (offered !== job.bead.offered || status !== 'open' || starter.closed) return;
      agents.together(() => {
        crew.addForBead(planned, id, job.bead, inheritance);
        beads.amend(job.bead.key, {agent_id: id, ...(!inheritance.inherited && {head: null})});
        this.#begin(id, job, planned);
      });
    }
    starter.admitQueue();
  }

  /** Resuming the agent allows as many turns again. */
  #stopsRunaway({id, bead: key, project, run_id: runId}: AgentRow, planned: RolePlan, job: Job): boolean {
    const {agents, beads, crew, feed, rulebook, turns} = this.#needs;
    const bead = key === null ? undefined : beads.get(key).id;
    const reason = runaway(turns.where('agent_id = ?', id), bead, rulebook.of(project).turns.max_per_bead, Date.now());
    if (!reason) return false;

    // It is this role's turn that a resume begins.
    crew.equip(id, planned);
    if (job.bead) this.#claim(id, job.bead.key, planned.role);
    turns.update(runId, {escalated: 1});
    agents.changeState(id, 'failed', reason);
    feed.append('turn.escalated', `${planned.role.name} takes no further turn: ${reason}`, {project, agentId: id});
    return true;
  }

  #claim(id: string, key: number, {name}: RoleRules): void {
    const {agents, claims} = this.#needs;
    agents.update(id, {lost_bead: null});
    claims.claim(key, {...actorFor(agents.get(id)), name}, {force: true});
  }

  #begin(id: string, job: Job, planned: RolePlan): void {
    const {agents, beads, crew, feed, letters, mailbox, records, rulebook, turns} = this.#needs;
    const {project, bead: key} = agents.get(id);
    const role = planned.role.name;
    crew.equip(id, planned, key === null ? {} : {CACO_BEAD: beads.get(key).id});
    if (job.bead) this.#claim(id, job.bead.key, planned.role);

    const bead = key === null ? undefined : beads.get(key);
    const fence = bead?.holder_id === id ? bead.fence : null;
    const last = turns.where('agent_id = ?', id).at(-1);
    const agenda = {
      ...{role, bead: bead && records.detail(bead), holdsBead: fence !== null},
      isFree: !rulebook.of(project).queues.get(bead?.queue ?? '')?.moves,
      setback: last?.fence === fence && last.status !== 'done' ? String(last.detail) : undefined,
      messages: firstThatFit(mailbox.where('agent_id = ? AND settled = 0', id)),
      letters: bead ? [] : firstThatFit(letters.unread(project, role)),
    };
    const run = agents.runOf(id);
    agents.updateRun(run, {prompt: turnPrompt(agenda)});
    const sent = {
      status: 'sent',
      reason: 'it is in the prompt of a turn',
      run_id: run.id,
      sent_at: run.requested_at,
    } as const;
    for (const message of agenda.messages) mailbox.update(message, sent);

    const letter = agenda.letters.at(-1)?.id ?? null;
    turns.add({
      id: run.id,
      project,
      role,
      tool: String(planned.driver),
      agent_id: id,
      bead: key,
      fence,
      letter,
      cause: job.cause,
    });
    const afresh = {failure_cause: null, last_output: null, retry_at: null, diagnosis: 'healthy'} as const;
    agents.changeState(id, 'pending', `a turn of ${role}: ${job.cause}`, afresh);
    feed.append('turn.started', `${role} takes a turn with ${planned.driver}: ${job.cause}`, {project, agentId: id});
  }
}
