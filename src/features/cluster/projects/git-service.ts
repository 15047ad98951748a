import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {messageOf} from '../../../../daemon-client/errors.ts';
import {shortRoute} from '../../../../daemon-client/locations.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {askGit, git, helperFolders, serveFetch} from '../../../platform/git/git.ts';
import {cacoCommand} from '../../../platform/installation.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import {shellCommand} from '../../../platform/process/shell-quote.ts';
import {canonicalOf, remoteTarget, updateCanonical} from '../../checkouts/canonical.ts';
import type {ProjectRow} from '../../checkouts/projects.ts';
import {isUrl} from '../../checkouts/remotes.ts';
import type {Shared} from '../below.ts';
import {clusterFolder} from '../mesh/membership.ts';
import {isAdopted, THROUGH_HOME} from './homes.ts';

/** Where a home keeps the branches of a remote for the others. An agent's push cannot move them there. */
const NAMESPACE = 'caco-remote';
const FETCH = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--update-shallow'];

type Needs = Pick<Shared, 'stateFolder' | 'config' | 'projects' | 'mesh'>;

/** Lets git fetch from another node: `caco::PROJECT` is the project as its home has it, and `caco::PROJECT/NODE` a node's work. */
export class GitService {
  readonly #needs: Needs;
  readonly #turns = new KeyedQueue();

  constructor(needs: Needs) {
    this.#needs = needs;
    needs.mesh.serve<{project: string; wantsWork: boolean}>('git', async (link, {project: name, wantsWork}) => {
      try {
        const project = needs.projects.get(name);
        if (wantsWork) serveFetch(await this.canonicalOf(project), link);
        else if (isAdopted(project)) throw new Error(`${needs.config.current.node} has no repository of ${name}`);
        else if (!isUrl(project.remote)) serveFetch(project.remote, link);
        else serveFetch(await this.#copyBranches(project), link, {GIT_NAMESPACE: NAMESPACE});
      } catch (error) {
        link.resume().end(errorPacket(messageOf(error)));
      }
    });
  }

  installHelper(): void {
    const {stateFolder} = this.#needs;
    const folder = join(clusterFolder(shortRoute(stateFolder)), 'bin');
    const command = shellCommand([...cacoCommand, 'tunnel', 'git', stateFolder]);
    writeFile(join(folder, 'git-remote-caco'), `#!/bin/sh\nexec ${command} "$@"\n`, {mode: 0o700});
    helperFolders.add(folder);
  }

  /** Clones it if it must. */
  async canonicalOf(project: ProjectRow): Promise<string> {
    const {remote} = project;
    const canonical = canonicalOf(this.#needs.stateFolder, project);
    if (!existsSync(canonical))
      await updateCanonical(canonical, remote, await remoteTarget(remote, undefined, canonical));
    return canonical;
  }

  /** Brings commits of another node's agents into the canonical repository, which never prunes. Resolves to that. */
  async fetchWork(project: ProjectRow, node: string, commits: readonly string[]): Promise<string> {
    const canonical = await this.canonicalOf(project);
    const wanted = commits.filter((commit) => /^[\da-f]+$/.test(commit));
    const lacks = await askGit([
      '--git-dir',
      canonical,
      'rev-list',
      '--quiet',
      '--objects',
      ...wanted,
      '--not',
      '--all',
    ]);
    if (wanted.length > 0 && lacks === undefined) {
      await git(['--git-dir', canonical, ...FETCH, '--', `${THROUGH_HOME}${project.id}/${node}`, ...wanted]);
    }
    return canonical;
  }

  #copyBranches(project: ProjectRow): Promise<string> {
    return this.#turns.run(project.id, async () => {
      const canonical = await this.canonicalOf(project);
      const [inCanonical, root] = [['--git-dir', canonical], `refs/namespaces/${NAMESPACE}`];
      const usual = await remoteTarget(project.remote, undefined, canonical);
      await git([...inCanonical, ...FETCH, '--prune', '--', project.remote, `+refs/heads/*:${root}/refs/heads/*`]);
      await git([...inCanonical, 'symbolic-ref', `${root}/HEAD`, `${root}/refs/heads/${usual}`]);
      return canonical;
    });
  }
}

/** git shows this to its user as the remote's error. */
function errorPacket(message: string): string {
  const text = `ERR ${oneLine(message).slice(0, 1000)}`;
  return (Buffer.byteLength(text) + 4).toString(16).padStart(4, '0') + text;
}
