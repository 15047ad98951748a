import {existsSync, mkdirSync, rmSync} from 'node:fs';
import {dirname} from 'node:path';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import {count} from '../../../../daemon-client/text.ts';
import {git} from '../../../platform/git/git.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {readOnly} from '../../checkouts/checkout-choice.ts';
import {privateRef, sideFile, type CheckoutRow} from '../../checkouts/checkout-row.ts';
import {changedPaths, writePatch} from '../../checkouts/diff.ts';
import {isObserver} from '../../checkouts/git-folders.ts';
import {lfsWherePossible} from '../../checkouts/large-files.ts';
import {Merger} from '../../checkouts/merge.ts';
import {someOf} from '../../landing/overlap.ts';
import {occupantsOf} from '../../landing/publish/working-trees.ts';
import type {Below} from '../below.ts';
import type {HerdTable} from './herd-table.ts';

const MOST_FILES = 1000;

type Needs = Pick<Below, 'store' | 'agents' | 'checkouts'> & {herd: HerdTable};

/**
 * Merges what a child has done since it began, or since its last take, with its parent's files. The merge needs no
 * checkout, so nothing is written unless all of it fits. A repeat after a crash finds the changes there already.
 */
export class Taker {
  readonly #needs: Needs;
  readonly #turns = new KeyedQueue();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  take(child: AgentRow): Promise<string[]> {
    if (child.parent_id === null) {
      throw new Refusal('child_invalid_state', `${child.name} has no parent to take its changes`, {
        guidance: `\`caco agent complete ${child.id}\` lands them.`,
      });
    }
    const parent = this.#needs.agents.get(child.parent_id);
    return this.#turns.run(parent.checkout_id, () => this.#take(child, parent));
  }

  async #take(child: AgentRow, parent: AgentRow): Promise<string[]> {
    const {store, agents, checkouts, herd} = this.#needs;
    if (isObserver(checkouts.get(child.checkout_id))) return [];
    const into = checkouts.get(parent.checkout_id);
    if (isObserver(into)) throw readOnly('can take no changes', `The operator can land the work of ${child.name}.`);
    const [work, onto] = await Promise.all([checkouts.current(child.checkout_id), checkouts.current(into.id)]);
    if (!existsSync(into.folder)) {
      const guidance = `\`caco agent restore ${parent.id}\` rebuilds it.`;
      throw new Refusal('checkout_missing', `The checkout of ${parent.name} was deleted`, {guidance});
    }

    const from = checkouts.get(child.checkout_id);
    const base = from.handed_over ?? String(from.base_commit);
    const merger = await Merger.open(into.canonical, onto);
    const {isClean, tree, files: disputed} = await merger.replay(await merger.graft(work, base), base, onto);
    if (!isClean) throw conflict(child, disputed, `both it and ${parent.name} have changed`);
    const files = await applyTo(into, {onto, tree, patch: `${sideFile(from, 'patch')}-taken`}, child);

    await git(['--git-dir', from.canonical, 'update-ref', privateRef(from, 'handed-over'), work]);
    agents.together(() => {
      store.update('checkouts', from.id, {handed_over: work});
      herd.update(child.id, {taken: 1});
      herd.note(child.id, 'taken', count(files.length, 'file'));
      agents.tell(child, 'herd.taken', `had ${count(files.length, 'file')} taken by ${parent.name}`);
    });
    await checkouts.refresh(into.id);
    return files;
  }
}

/** Changes only the files: the parent's index, branch and hooks are not touched. Resolves to their paths. */
async function applyTo(
  {canonical, folder}: CheckoutRow,
  {onto, tree, patch}: {onto: string; tree: string; patch: string},
  child: AgentRow,
): Promise<string[]> {
  const changes = await changedPaths(canonical, onto, tree);
  const files = changes.map(({path}) => path);
  if (files.length === 0) return [];

  const listing = await git(['--git-dir', canonical, 'diff-tree', '-r', '-z', onto, tree]);
  const submodules = [...listing.matchAll(/:(?:160000 \d+|\d+ 160000) [^\0]+\0([^\0]+)\0/g)].map(
    ([, path = '']) => path,
  );
  if (submodules.length > 0) throw conflict(child, submodules, 'a take cannot move the submodule');
  // No checkpoint holds an ignored file, so the merge has not seen it.
  const deleted = new Set(changes.filter(({letter}) => letter === 'D').map(({path}) => path));
  const occupants = changes.flatMap(({path, letter}) => (letter === 'A' ? occupantsOf(folder, path) : []));
  const inTheWay = [...new Set(occupants.filter((path) => !deleted.has(path)))];
  if (inTheWay.length > 0) throw conflict(child, inTheWay, 'it would overwrite');

  mkdirSync(dirname(patch), {recursive: true});
  await writePatch(canonical, onto, tree, patch);
  try {
    // git checks the whole patch before it writes, and goes on to the end if the daemon is killed.
    await git(['apply', '--whitespace=nowarn', '--', patch], {
      ...{cwd: folder, isolated: true, config: ['core.bare=false', 'core.quotePath=false', ...lfsWherePossible()]},
      environment: {GIT_DIR: canonical, GIT_WORK_TREE: folder},
    });
  } catch (error) {
    const named = files.filter((path) => messageOf(error).includes(`${path}:`));
    throw named.length > 0 ? conflict(child, named, 'its changes do not fit') : error;
  } finally {
    rmSync(patch, {force: true});
  }
  return files;
}

function conflict({id, name}: AgentRow, files: readonly string[], why: string): Refusal {
  return new Refusal('take_conflict', `Nothing was taken from ${name}: ${why} ${someOf(files) || 'a folder'}`, {
    guidance: `\`caco agent diff ${id}\` shows its changes. Make them yourself, or undo your own there and take again.`,
    files: files.slice(0, MOST_FILES),
  });
}
