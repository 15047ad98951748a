import {setTimeout as delay} from 'node:timers/promises';
import {messageOf} from '../../../../daemon-client/errors.ts';
import {duration} from '../../../../daemon-client/text.ts';
import {USUAL_LEASE_SECS} from '../../../platform/config/stand-schema.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import {systemTable} from '../../../platform/process/process-tree.ts';
import {commandEnvironment} from '../../agents/environment.ts';
import type {Board} from '../index.ts';
import type {LeaseRow, Leases} from './leases.ts';
import {isListenedOn} from './port.ts';
import {Site, type Wrapper} from './site.ts';
import {profileIn, subjectOf} from './subject.ts';

const WHILE_DEPLOYING_MS = 200;
const WHILE_READY_MS = 10_000;
const WHILE_FREE_MS = 60_000;

type Needs = Pick<Board, 'stateFolder' | 'log' | 'agents' | 'checkouts' | 'beads' | 'workplaces' | 'rulebook'>;

/** Makes each stand what the store says that it is, so recovery is just its first round. */
export class Keeper {
  /** By project: what is in the way on a stand that should be empty. */
  readonly obstacles = new Map<string, string>();
  readonly #needs: Needs;
  readonly #leases: Leases;
  readonly #rounds = new KeyedQueue();
  /** The projects with a round that has not begun, and so will see every change until then. */
  readonly #due = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();

  constructor(needs: Needs, leases: Leases) {
    this.#needs = needs;
    this.#leases = leases;
  }

  site(project: string): Site {
    return new Site(this.#needs.stateFolder, project);
  }

  /** A round lasts as long as the deploy that it finds. */
  tend(project: string): Promise<void> {
    this.#due.add(project);
    return this.#rounds.run(project, () => {
      this.#due.delete(project);
      return this.#round(project).finally(() => this.#planNextRound(project));
    });
  }

  hurry = (project: string): void => {
    if (this.#due.has(project)) return;
    this.tend(project).catch((err: unknown) => this.#needs.log.error({err, project}, 'the stand was not tended'));
  };

  /** Looks at a stand that nobody holds, and never waits for a deploy. */
  async inspect(project: string): Promise<void> {
    if (this.#leases.active(project)) return;
    await this.#rounds.run(project, () => (this.#leases.active(project) ? undefined : this.#clear(project)));
  }

  async #round(project: string): Promise<void> {
    this.#leases.lapse();
    const lease = this.#leases.active(project);
    if (!lease) await this.#clear(project);
    else if (lease.status === 'ready') this.site(project).trimLog(lease);
    else await this.#prepare(lease);
  }

  #planNextRound(project: string): void {
    clearTimeout(this.#timers.get(project));
    const lease = this.#leases.active(project);
    if (!lease && Object.keys(this.#needs.rulebook.of(project).stand.profiles).length === 0) return;
    const leftMs = lease?.expires_at ? Date.parse(lease.expires_at) - Date.now() : Infinity;
    const waitMs = Math.max(WHILE_DEPLOYING_MS, Math.min(leftMs, lease ? WHILE_READY_MS : WHILE_FREE_MS));
    this.#timers.set(project, setTimeout(this.hurry, waitMs, project).unref());
  }

  async #clear(project: string): Promise<string | undefined> {
    const survivors = await this.site(project).sweep();
    const {port} = this.#needs.rulebook.of(project).stand;
    if (survivors.length > 0) {
      this.obstacles.set(project, `these processes of the last deploy would not end: ${survivors.join(' ')}`);
    } else if (port !== undefined && (await isListenedOn(port))) {
      this.obstacles.set(project, `port ${port} is in use by a process that the stand did not start`);
    } else {
      this.obstacles.delete(project);
    }
    return this.obstacles.get(project);
  }

  async #prepare(lease: LeaseRow): Promise<void> {
    const failure = await this.#deploy(lease).catch(messageOf);
    if (!this.#isWanted(lease)) return;
    const {lease_secs: seconds = USUAL_LEASE_SECS} = this.#needs.rulebook.of(lease.project).stand;
    if (failure === undefined) this.#leases.makeReady(lease.id, seconds);
    else this.#leases.end(lease.id, {status: 'failed', reason: `was not deployed: ${failure}`, is_news: 1});
  }

  /** Resolves to how it failed, if it did. */
  async #deploy(lease: LeaseRow): Promise<string | undefined> {
    const {stateFolder, rulebook, beads} = this.#needs;
    const rules = await rulebook.read(lease.project);
    const profile = profileIn(rules, lease.profile);
    const site = this.site(lease.project);
    const adopted = await site.adopt(lease);
    if (adopted) return this.#follow(lease, site, adopted, profile.timeout_secs);

    const obstacle = await this.#clear(lease.project);
    if (obstacle) return obstacle;
    // The work may have gone on while the lease was queued.
    const bead = beads.get(lease.bead);
    const {agent, ...subject} = await subjectOf(bead, this.#needs);
    if (!this.#isWanted(lease)) return undefined;
    this.#leases.amend(lease.id, subject);

    const wrapper = await site.launch(lease, profile.deploy, subject.checkout, {
      ...commandEnvironment(stateFolder, agent),
      ...{CACO_BEAD: bead.id, CACO_COMMIT: subject.commit_id},
      ...{CACO_STAND_LEASE: String(lease.id), CACO_STAND_PROFILE: lease.profile},
      ...(rules.stand.port !== undefined && {CACO_STAND_PORT: String(rules.stand.port)}),
    });
    return this.#follow(lease, site, wrapper, profile.timeout_secs);
  }

  async #follow(lease: LeaseRow, site: Site, {pid, startedAt}: Wrapper, seconds: number): Promise<string | undefined> {
    for (; this.#isWanted(lease); await delay(WHILE_DEPLOYING_MS)) {
      // In this order, since the wrapper writes the code before it ends.
      const state = (await systemTable.states([pid])).get(pid);
      const code = site.exitCode(lease);
      site.trimLog(lease);
      if (code !== undefined) return code === 0 ? undefined : `the deploy exited with code ${code}`;
      if (state === undefined || state === 'zombie') return 'the deploy was killed';
      if (Date.now() > startedAt + seconds * 1000) return `the deploy did not finish in ${duration(seconds)}`;
    }
    return undefined;
  }

  #isWanted({id, deploys}: LeaseRow): boolean {
    const present = this.#leases.get(id);
    return present.status === 'preparing' && present.deploys === deploys;
  }
}
