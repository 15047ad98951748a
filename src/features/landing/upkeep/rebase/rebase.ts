import {existsSync} from 'node:fs';
import {join} from 'node:path';
import type {Output} from '../../../../../daemon-client/catalog/index.ts';
import {messageOf, Refusal} from '../../../../../daemon-client/errors.ts';
import {splitZ, type GitOptions} from '../../../../platform/git/git.ts';
import type {GuardedGit} from '../../../../platform/git/guarded-git.ts';
import type {CheckoutRow} from '../../../checkouts/checkout-row.ts';
import {diffBase} from '../../../checkouts/diff-base.ts';
import {repositoryOf} from '../../../checkouts/git-folders.ts';
import {lfsSettings} from '../../../checkouts/large-files.ts';
import {copyCommit} from '../../../checkouts/own-objects.ts';
import {withShape} from '../../../checkouts/shape.ts';
import {someOf} from '../../overlap.ts';
import {SUMMARY_FOLDER} from '../../publish/summaries.ts';
import {commitResolution, conflictingFiles, refuseMarkers} from './resolution.ts';
import {followSubmodules} from './submodules.ts';
import {refuseChangedFiles, refuseFilesInTheWay} from './unsaved-files.ts';

export type Outcome = Output<'agent.rebase'>;
type Status = Outcome['status'];

/** The git steps of one order. The checkout has a kept checkpoint by now. */
export class Rebase {
  readonly repairs: string[] = [];
  readonly warnings: string[] = [];
  readonly #checkout: CheckoutRow;
  readonly #git: GuardedGit;
  readonly #keepCheckpoint: () => Promise<unknown>;

  constructor(checkout: CheckoutRow, git: GuardedGit, keepCheckpoint: () => Promise<unknown>) {
    this.#checkout = checkout;
    this.#git = git;
    this.#keepCheckpoint = keepCheckpoint;
  }

  async begin(tip: string): Promise<Status> {
    const {folder} = this.#checkout;
    const head = await this.#git.run(['rev-parse', '--verify', 'HEAD']);
    const upstream = await diffBase(this.#checkout, head, [tip]);
    if (upstream === tip) return (await this.#dropStateCommits(tip)) ? 'rebased' : 'up_to_date';

    await copyCommit(this.#checkout, upstream, tip);
    await refuseChangedFiles(this.#git);
    await refuseFilesInTheWay(this.#git, folder, upstream, tip);
    await this.#fetchLargeFiles(tip);
    const squash = await this.#squashIfMerged(upstream);
    const environment = {GIT_SEQUENCE_EDITOR: squash ? `echo pick ${squash} >` : ':'};
    return this.#replay(['--interactive', '--empty=drop', '--onto', tip, upstream], tip, {environment});
  }

  async continue(onto: string): Promise<Status> {
    await refuseMarkers(this.#git);
    const [conflicts, before] = await Promise.all([conflictingFiles(this.#git), this.#git.run(['rev-parse', 'HEAD'])]);
    await commitResolution(this.#git);

    // A binary file has no markers, so nothing else shows that its conflict was overlooked.
    const changed = splitZ(await this.#git.run(['diff-tree', '-r', '-z', '--name-only', before, 'HEAD']));
    const yielded = conflicts.filter((path) => !changed.includes(path));
    if (yielded.length > 0) {
      const own = await this.#git.ask(['rev-parse', '--verify', 'REBASE_HEAD']);
      this.warnings.push(`The target's version was taken of ${someOf(yielded)}. Commit ${own} has the agent's.`);
    }
    return this.#replay(['--continue'], onto);
  }

  async abort(): Promise<Status> {
    await this.#git.run(['rebase', '--abort']);
    return 'aborted';
  }

  async #replay(args: readonly string[], onto: string, options?: GitOptions): Promise<Status> {
    try {
      await this.#git.run(['rebase', ...args], options);
    } catch (error) {
      if ((await conflictingFiles(this.#git)).length > 0) return 'conflict';
      const isUnfinished = existsSync(join(repositoryOf(this.#checkout).gitFolder, 'rebase-merge'));
      throw new Refusal('rebase_failed', messageOf(error), {
        guidance: isUnfinished ? 'Put that right and give `--continue`, or give `--abort`.' : 'Put that right first.',
      });
    }
    this.warnings.push(...(await followSubmodules(this.#checkout, this.#git, onto)));
    await this.#dropStateCommits(onto);
    return 'rebased';
  }

  /** git leaves merge commits out of a rebase, and with them whatever the agent wrote or resolved in one. */
  async #squashIfMerged(upstream: string): Promise<string | undefined> {
    const range = `${upstream}..HEAD`;
    if (!(await this.#git.run(['rev-list', '--merges', '--max-count=1', range]))) return undefined;
    const messages = await this.#git.run(['log', '--reverse', '--no-merges', '--format=%B', range]);
    this.repairs.push('made one commit of the work, because a rebase would lose what its merge commits changed');
    return this.#git.run(['commit-tree', 'HEAD^{tree}', '-p', upstream], {input: messages || 'Merged work\n'});
  }

  /** Resolves to whether there were such commits, and no others. */
  async #dropStateCommits(tip: string): Promise<boolean> {
    const log = ['log', '--format=', '-z', '--name-only', '--no-renames', '-m', `${tip}..HEAD`];
    const paths = splitZ(await this.#git.run(log));
    if (paths.length === 0 || !paths.every((path) => path.startsWith(SUMMARY_FOLDER))) return false;

    await this.#keepCheckpoint();
    const head = await this.#git.run(['rev-parse', 'HEAD']);
    await this.#git.ask(['update-index', '-q', '--ignore-submodules', '--refresh']);
    await this.#git.run(['reset', '--quiet', '--keep', tip]);
    this.repairs.push(`dropped commits that changed only ${SUMMARY_FOLDER}; \`git branch NAME ${head}\` has them back`);
    return true;
  }

  async #fetchLargeFiles(tip: string): Promise<void> {
    if (lfsSettings().length === 0) return;
    const search = ['grep', '--quiet', '-e', 'filter=lfs', tip, '--', '*.gitattributes'];
    if ((await this.#git.ask(search, {environment: {GIT_LITERAL_PATHSPECS: '0'}})) === undefined) return;
    // The operator's own config has the credentials.
    const {canonical, remote} = this.#checkout;
    const options = {isolated: false, config: [...withShape(canonical), `remote.source.url=${remote}`]};
    await this.#git.run(['lfs', 'fetch', 'source', tip], options).catch((error: unknown) => {
      this.warnings.push(`Some Git LFS files may be pointers: ${messageOf(error).split('\n')[0]}`);
    });
  }
}
