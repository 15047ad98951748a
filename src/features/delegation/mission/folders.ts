import {join} from 'node:path';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {liesWithin} from '../../../platform/files/lies-within.ts';
import {lookUp} from '../../../platform/files/look-up.ts';
import {readTail} from '../../../platform/files/read-file.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {repositoryOf} from '../../checkouts/git-folders.ts';
import type {Shared} from '../below.ts';
import {COPY_LIMITS, fill, isFilled, mirror} from './copies.ts';
import {append, kindAt, makeFolder, MISSION_FOLDER} from './safe-files.ts';

/** It ignores itself too. The profiles in `agents/` belong to the repository. */
const IGNORE_FILE = '/*\n!/agents/\n';
const EXCLUDES = '\n/.pi/agi/*\n!/.pi/agi/agents/\n';

const IN_THE_WAY = "A link or a file is in the way of .pi/agi, so its goal, plan and memory are in Caco's own copy.";
const OVER_LIMITS =
  `Its .pi/agi holds over ${COPY_LIMITS.names} files or ${COPY_LIMITS.bytes / 2 ** 20} MiB, or cannot all be read. ` +
  "Caco's copy lacks the rest, which would be lost with the checkout.";

type Needs = Pick<Shared, 'stateFolder' | 'log' | 'agents' | 'checkouts' | 'lineage' | 'missions'>;

/**
 * Where each mission's files are. git ignores them, so no checkpoint holds them. Instead a copy in the agent's own folder
 * follows them, takes their place while there is no checkout, and fills a checkout that has lost them.
 */
export class MissionFolders {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** The folder to read and write, made and filled. */
  open(id: string): string {
    const copy = this.#copy(id);
    return this.#inCheckout(id, copy) ?? copy;
  }

  /** The folder to read. It makes nothing where Caco has no business. */
  find(id: string): string {
    if (this.#isTended(id)) return this.open(id);
    const {folder} = this.#checkoutOf(id);
    const usual = join(folder, ...MISSION_FOLDER);
    return !lookUp(usual) || liesWithin(folder, usual) ? usual : join(this.#ownFolder(id), 'mission', 'files');
  }

  /** Brings the copy up to date. */
  keep(id: string): void {
    if (!this.#isTended(id)) return;
    const copy = this.#copy(id);
    const live = this.#inCheckout(id, copy);
    if (live) this.#warnIf(!mirror(live, copy, this.#own(id, 'deleted')), id, OVER_LIMITS);
  }

  /** For background work, which a file must never hold up. */
  attempt<Result>(id: string, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (err) {
      this.#needs.log.warn({err, agent: id}, "a mission's files could not be written");
      this.#needs.agents.warn(id, `A file of its mission could not be written: ${messageOf(err)}`);
      return undefined;
    }
  }

  /** The operator's own folder is written to only while its agent orchestrates. */
  #isTended(id: string): boolean {
    const {agents, missions} = this.#needs;
    if (this.#checkoutOf(id).type !== 'borrowed') return missions.find(id) !== undefined;
    return missions.isInMode(id) && !hasEnded(agents.get(id).state);
  }

  /** A successor's copy begins as its predecessor's files are when it is first needed. */
  #copy(id: string): string {
    const {lineage, missions} = this.#needs;
    const copy = this.#own(id, 'files');
    if (isFilled(copy)) return copy;
    const predecessor = lineage.originOf(id)?.from_agent_id;
    fill(copy, predecessor && missions.find(predecessor) && this.open(predecessor));
    return copy;
  }

  #inCheckout(id: string, copy: string): string | undefined {
    const checkout = this.#checkoutOf(id);
    if (checkout.pruned_at || kindAt(checkout.folder) !== 'folder') return undefined;
    const live = makeFolder(checkout.folder, ...MISSION_FOLDER);
    this.#warnIf(!live, id, IN_THE_WAY);
    if (!live) return undefined;

    hideFromGit(checkout, live);
    if (!isFilled(live)) fill(live, copy);
    return live;
  }

  #warnIf(isSo: boolean, id: string, warning: string): void {
    const {agents} = this.#needs;
    if (isSo) agents.warn(id, warning);
    else if (agents.warnings(id).includes(warning)) agents.dropWarning(id, warning);
  }

  #own(id: string, name: string): string {
    const folder = makeFolder(this.#ownFolder(id), 'mission', name);
    if (folder) return folder;
    throw new Refusal('mission_file_unusable', `${join(this.#ownFolder(id), 'mission', name)} is not a folder`, {
      guidance: 'Move what is there out of the way.',
    });
  }

  #ownFolder(id: string): string {
    return agentFiles(this.#needs.stateFolder, this.#needs.agents.get(id)).folder;
  }

  #checkoutOf(id: string): CheckoutRow {
    return this.#needs.checkouts.get(this.#needs.agents.get(id).checkout_id);
  }
}

/** The ignore file goes with the folder if that is deleted, so a checkout of Caco's own also gets lasting rules. */
function hideFromGit(checkout: CheckoutRow, live: string): void {
  if (!kindAt(join(live, '.gitignore'))) writeFile(join(live, '.gitignore'), IGNORE_FILE);
  const info = checkout.type !== 'borrowed' && makeFolder(repositoryOf(checkout).commonFolder, 'info');
  const file = info && join(info, 'exclude');
  if (!file || (kindAt(file) ?? 'file') !== 'file') return;
  if (!readTail(file, 1024 * 1024)?.includes(EXCLUDES)) append(file, EXCLUDES);
}
