import {once} from 'node:events';
import {setTimeout as delay} from 'node:timers/promises';
import type {RejectionCause} from '../../../../daemon-client/records/landing.ts';
import type {Link} from '../../../platform/nats/link.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import {fullId} from '../../agents/rows.ts';
import {Rejection} from '../../landing/destination.ts';
import {publishes} from '../../landing/policy.ts';
import {carriers, moveBranch, type Move} from '../../landing/publish/move-branch.ts';
import type {LandingRow} from '../../landing/queue/landings.ts';
import type {Turn} from '../../landing/queue/merge-queue.ts';
import type {Shared} from '../below.ts';
import {question} from '../mesh/question.ts';
import type {GitService} from './git-service.ts';
import {isAdopted, THROUGH_HOME, type Homes} from './homes.ts';
import {beadLostBy} from './visitors-beads.ts';

const RETRY_MS = 1000;

type Needs = Pick<Shared, 'config' | 'store' | 'projects' | 'agents' | 'landings' | 'turnGivers' | 'mesh' | 'peers'> & {
  homes: Homes;
  gitService: GitService;
};

interface Refused {
  cause: RejectionCause;
  reason: string;
  files: readonly string[];
}

/**
 * A project's home keeps one line for each target, in which the landings of all nodes take turns. A turn lasts as long
 * as its link. The branch moves by compare-and-swap, so a node that has lost its turn unawares can do no harm.
 */
export class LandingLine {
  readonly #needs: Needs;
  readonly #lines = new KeyedQueue();
  readonly #askLostBead: (home: string, details: {agent: string}) => Promise<string | null>;

  constructor(needs: Needs) {
    this.#needs = needs;
    const {mesh, turnGivers, homes} = needs;
    turnGivers.push((landing, cancelled) => this.#awaitTurn(landing, cancelled));
    mesh.serve<{line: string}>('turn', (link, {line}) => this.#giveTurn(link, line));

    this.#askLostBead = question(needs, 'lost-bead', ({agent}) => beadLostBy(agent, needs));

    const askToMove = question<{project: string; move: Move}, Refused | null>(needs, 'move', ({project, move, from}) =>
      this.#moveFor(from, project, move),
    );
    carriers.set(THROUGH_HOME, async (remote, move) => {
      const project = remote.slice(THROUGH_HOME.length);
      const refused = await askToMove(homes.of(project), {project, move});
      if (refused) throw new Rejection(refused.cause, refused.reason, refused.files);
    });
  }

  async #awaitTurn(landing: LandingRow, cancelled: AbortSignal): Promise<Turn | undefined> {
    const {config, landings, mesh, homes} = this.#needs;
    const {project, target} = landings.record(landing);
    const line = `${project} ${target}`;
    const explain = (reason: string) => {
      if (!cancelled.aborted && landings.get(landing.id).reason !== reason) landings.update(landing.id, {reason});
    };

    while (mesh.url && publishes(landing.mode) && !cancelled.aborted) {
      const home = homes.of(project);
      if (home === config.current.node) {
        if (this.#lines.length(line) > 0) explain("waiting for another node's landing");
        return this.#ownTurn(line);
      }
      let turn: Turn | undefined;
      try {
        turn = await this.#turnAt(home, line, cancelled, () => explain(`waiting for its turn at ${home}`));
        return {...turn, rejection: await this.#whyRefused(home, landing)};
      } catch {
        turn?.end();
        explain(`waiting for ${home}, the home of ${project}, which is out of reach`);
        await delay(RETRY_MS);
      }
    }
    return undefined;
  }

  /**
   * As at the home itself, an agent lands nothing for a bead that it has lost, and the operator may.
   * Work that is being published may be on the target already.
   */
  async #whyRefused(home: string, landing: LandingRow): Promise<Rejection | undefined> {
    if (landing.asked_by !== 'agent' || landing.status === 'publishing') return undefined;
    const bead = await this.#askLostBead(home, {agent: fullId(this.#needs.agents.get(landing.agent_id))});
    return bead
      ? new Rejection('bead_not_held', `it no longer holds ${bead}, so only you can land its work`)
      : undefined;
  }

  #ownTurn(line: string): Promise<Turn> {
    return new Promise((begin) => {
      void this.#lines.run(line, () => new Promise<void>((end) => begin({lost: new AbortController().signal, end})));
    });
  }

  async #turnAt(home: string, line: string, cancelled: AbortSignal, onWaiting: () => void): Promise<Turn> {
    const link = await this.#needs.peers.open(home, 'turn', {line});
    const loss = new AbortController();
    link.once('close', () => loss.abort());
    onWaiting();
    try {
      await once(link, 'readable', {signal: AbortSignal.any([cancelled, loss.signal])});
      link.resume();
    } catch (error) {
      link.destroy();
      throw error;
    }
    // `close` comes a tick late, by when a fetch that broke with it could have rejected the landing.
    link.once('error', () => loss.abort());
    return {lost: loss.signal, end: () => void link.destroy()};
  }

  #giveTurn(link: Link, line: string): Promise<void> {
    const closed = new Promise<void>((resolve) => link.resume().once('close', resolve));
    return this.#lines.run(line, () => {
      if (!link.destroyed) link.write('go');
      return closed;
    });
  }

  async #moveFor(node: string, name: string, move: Move): Promise<Refused | null> {
    const {config, projects, gitService} = this.#needs;
    const project = projects.get(name);
    if (isAdopted(project)) throw new Error(`${config.current.node} has no repository of ${name}`);
    try {
      await moveBranch(await gitService.fetchWork(project, node, [move.to]), project.remote, move);
      return null;
    } catch (error) {
      if (error instanceof Rejection) return {cause: error.cause, reason: error.message, files: error.files};
      throw error;
    }
  }
}
