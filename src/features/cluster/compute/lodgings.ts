import {createReadStream, readdirSync, statSync} from 'node:fs';
import {join, relative} from 'node:path';
import {pipeline} from 'node:stream/promises';
import {messageOf} from '../../../../daemon-client/errors.ts';
import type {Agent} from '../../../../daemon-client/records/agent.ts';
import {isInQueue} from '../../../../daemon-client/records/landing.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {liesWithin} from '../../../platform/files/lies-within.ts';
import type {UsageEntry} from '../../../platform/usage/usage.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {sharesCheckout, type AgentRow} from '../../agents/rows.ts';
import {workOf, type Work} from '../../checkouts/foreign-work.ts';
import {someOf} from '../../landing/overlap.ts';
import {placesLeftBehind, refuseIfMidway} from '../../lineage/left-behind.ts';
import type {Shared} from '../below.ts';
import {question} from '../mesh/question.ts';
import {stopWithReason} from './stopping.ts';

const MOST_FILES = 2000;
const MOST_BYTES = 1024 ** 3;
/** Of an agent's folder, these come home. */
const FOLDERS = ['result', 'logs', 'runs/recording'];

/** All that a machine has of one agent. */
export interface Belongings {
  agent: Agent;
  work: Work | null;
  /** Paths in its folder. */
  files: string[];
  usage: UsageEntry[];
  /** What it has that cannot come home. */
  stranded: string[];
}

/** What the maker of a machine asks of it. Every node can answer, since a machine runs Caco like any other. */
export class Lodgings {
  /** The agent's work as of its last checkpoint. */
  readonly latestWork: (machine: string, details: {id: string}) => Promise<Work | null>;
  /** Nothing, while something there is still under way. After an answer, the machine starts no agent. */
  readonly handBack: (machine: string, details: {ending: string | null}) => Promise<Belongings[] | null>;
  readonly #needs: Shared;

  constructor(needs: Shared) {
    this.#needs = needs;
    const {stateFolder, agents, checkouts, mesh} = needs;
    this.latestWork = question(needs, 'latest-work', ({id}) => workOf(checkouts.get(agents.get(id).checkout_id)));
    this.handBack = question(needs, 'hand-back', ({ending}) => this.#handBack(ending));
    mesh.serve<{id: string; path: string}>('agent-file', (link, {id, path}) => {
      const {folder} = agentFiles(stateFolder, agents.get(id));
      const isOffered = FOLDERS.some((top) => liesWithin(join(folder, top), join(folder, path)));
      if (!isOffered) throw new Error(`${path} is not among the agent's files`);
      return pipeline(createReadStream(join(folder, path)), link.resume());
    });
  }

  async #handBack(ending: string | null): Promise<Belongings[] | null> {
    const {agents, starter} = this.#needs;
    if (ending) await Promise.all(agents.all().map(({id}) => stopWithReason(id, ending, this.#needs)));
    if (this.#isBusy(ending)) return null;

    starter.closed = true;
    try {
      const all = await Promise.all(agents.all().map((agent) => this.#belongingsOf(agent)));
      // The operator may want to resume an agent, to have it put its work in order.
      if (all.some(({stranded}) => stranded.length > 0)) starter.reopen();
      return all;
    } catch (error) {
      starter.reopen();
      throw error;
    }
  }

  /** A landing that only waits for approval does not outlast an order to stop. Its work can be landed from home. */
  #isBusy(ending: string | null): boolean {
    const {agents, directory} = this.#needs;
    return agents.all().some((agent) => {
      const status = directory.record(agent).landing?.status;
      const isLanding = status && isInQueue(status) && !(ending && status === 'awaiting_approval');
      return !hasEnded(agent.state) || agent.intent !== null || isLanding;
    });
  }

  async #belongingsOf(agent: AgentRow): Promise<Belongings> {
    const {stateFolder, checkouts, directory, ledger, readMeterNow} = this.#needs;
    const stranded: string[] = [];
    const hasWork = !sharesCheckout(agent) && !checkouts.get(agent.checkout_id).pruned_at;
    if (hasWork) stranded.push(...(await this.#keepWork(agent)));

    const {folder} = agentFiles(stateFolder, agent);
    const files = FOLDERS.flatMap((top) => filesIn(folder, top));
    const bytes = files.reduce((sum, path) => sum + statSync(join(folder, path)).size, 0);
    const fits = files.length <= MOST_FILES && bytes <= MOST_BYTES;
    if (!fits) stranded.push(`its results and logs are over the limit of ${MOST_FILES} files or 1 GiB`);

    readMeterNow(agent.id);
    return {
      ...{agent: directory.describe(agent.id), files: fits ? files : [], usage: ledger.entriesOf(agent.id), stranded},
      work: hasWork ? await workOf(checkouts.get(agent.checkout_id)) : null,
    };
  }

  /** Resolves to what the checkpoint does not hold. */
  async #keepWork(agent: AgentRow): Promise<string[]> {
    const {checkouts} = this.#needs;
    const id = agent.checkout_id;
    try {
      await checkouts.keep(id, 'leaving its machine');
      if (!checkouts.get(id).last_checkpoint) return [];
      refuseIfMidway(agent, checkouts.get(id));
      const friends = checkouts.friendsOf(id).filter(({files_changed: files}) => files);
      const places = [
        ...(await placesLeftBehind(checkouts.get(id))),
        ...friends.map(({friend}) => `its friend ${friend}`),
      ];
      return places.length > 0 ? [`it has work in ${someOf(places)}`] : [];
    } catch (error) {
      return [messageOf(error)];
    }
  }
}

/** Links and other odd files stay behind. */
function filesIn(folder: string, below: string): string[] {
  const path = join(folder, below);
  if (!liesWithin(folder, path) || !statSync(path).isDirectory()) return [];
  return readdirSync(path, {withFileTypes: true}).flatMap((entry) => {
    const inner = relative(folder, join(path, entry.name));
    return entry.isDirectory() ? filesIn(folder, inner) : entry.isFile() ? inner : [];
  });
}
