import {Refusal} from '../../../daemon-client/errors.ts';
import {printable} from '../../../daemon-client/text.ts';
import {askGit} from '../../platform/git/git.ts';
import {GhError, ghFor} from '../../platform/github/gh.ts';
import {Pulls} from '../../platform/github/pulls.ts';
import {fullName, repositoryAt, type Repository} from '../../platform/github/repository.ts';
import {redactUrls} from '../../platform/guard/redact.ts';
import type {Environment} from '../../platform/runtimes/runtime.ts';
import {canonicalFolder, canonicalOf, rememberedTarget, targetRef, updateCanonical} from './canonical.ts';
import type {CheckoutRow} from './checkout-row.ts';
import type {ProjectRow} from './projects.ts';
import {saveShape, shapeFrom, type Declared} from './shape.ts';
import {Target} from './target.ts';

type Line = Pick<CheckoutRow, 'canonical' | 'remote' | 'target'>;

/** The pull request whose head branch is a checkout's target. */
export interface CheckedOutPull {
  number: number;
  url: string;
  /** The repository that has the branch, and the name of the project's remote for it, if it is not a fork. */
  head: Repository;
  remoteName: string | null;
  /** The project's own branch. Anyone can write a pull request, so Caco's settings are never read from one. */
  home: Line;
}

export type PullPlan = Line & Pick<CheckoutRow, 'branch' | 'source_path' | 'pull_request'>;

interface Wanted {
  stateFolder: string;
  project: ProjectRow;
  declared: Declared | undefined;
  /** The branch that an agent of another type would work towards. */
  homeBranch: string;
  prBase: string | undefined;
  environment: Environment;
}

export function pullOf({pull_request: stored}: CheckoutRow): CheckedOutPull | undefined {
  return stored ? (JSON.parse(stored) as CheckedOutPull) : undefined;
}

/** Asks GitHub where a pull request's branch is. */
export async function planPullCheckout(number: number, wanted: Wanted): Promise<PullPlan> {
  const {stateFolder, project, declared, homeBranch, environment} = wanted;
  const base = await baseRemote(wanted);
  const found = await new Pulls(ghFor(project.id, environment), base.repository)
    .headOf(number)
    .catch((error: unknown) => {
      if (!(error instanceof GhError)) throw error;
      throw unavailable(`Pull request #${number} could not be read: ${printable(error.message)}`, 'See `gh pr list`.');
    });
  const {state, url, headRefName: branch, headRepository, headRepositoryOwner} = found;
  if (state !== 'OPEN') throw unavailable(`Pull request #${number} is ${state.toLowerCase()}`, 'Name an open one.');
  if (!headRepository?.name || !headRepositoryOwner?.login) {
    throw unavailable(`The repository of pull request #${number} has been deleted`, 'Name another.');
  }

  const head = {host: base.repository.host, owner: headRepositoryOwner.login, name: headRepository.name};
  const isFork = !isSameRepository(head, base.repository);
  if (!isFork && !project.path && branch === homeBranch) {
    throw unavailable(`Pull request #${number} comes from ${branch} itself`, `Start an agent with --base ${branch}.`);
  }
  const remote = isFork ? ((await declaredFor(declared, head))?.url ?? forkUrl(base.url, head)) : base.url;

  // A repository apart, so that a fork's `main` is not the project's, and no project hook is read from the branch.
  const canonical = canonicalFolder(stateFolder, project.id, `${remote} for pull requests`);
  const home = {
    canonical: canonicalOf(stateFolder, project),
    remote: project.remote,
    target: homeBranch,
  };
  saveShape(canonical, shapeFrom(declared, stateFolder));
  const pull: CheckedOutPull = {number, url, head, remoteName: isFork ? null : base.name, home};
  return {canonical, remote, target: branch, branch, source_path: null, pull_request: JSON.stringify(pull)};
}

/** Says why config.yaml lets nothing land on the pull request's branch, if that is so. */
export async function whyNoPushes({head, remoteName}: CheckedOutPull, declared: Declared | undefined) {
  const entry = remoteName
    ? declared?.remotes.find(({name}) => name === remoteName)
    : await declaredFor(declared, head);
  if (entry?.push ?? remoteName === 'origin') return undefined;
  const where = `${head.owner}/${head.name}`;
  return `config.yaml allows no pushes to ${where}. Put it among the project's \`remotes\`, with \`push: true\``;
}

/** The branch that a checkout's project settings are read from. Its own target must have been fetched. */
export async function settingsBranch(checkout: CheckoutRow): Promise<Target> {
  const home = pullOf(checkout)?.home;
  const {canonical, remote, target} = home ?? checkout;
  if (home) {
    await updateCanonical(canonical, remote, target).catch(async (error: unknown) => {
      if (!(await rememberedTarget(canonical, target))) throw error;
    });
  }
  return new Target(target, canonical, targetRef(target));
}

/** The remote that the project's own pull requests are opened against. */
async function baseRemote({project, declared, prBase}: Wanted) {
  const name = declared?.remotes.find((remote) => prBase?.startsWith(`${remote.name}/`))?.name ?? 'origin';
  const ofProject = async () => {
    if (project.path) return askGit(['config', '--get', `remote.${name}.url`], {cwd: project.path});
    return name === 'origin' ? project.remote : undefined;
  };
  const url = declared?.remotes.find((remote) => remote.name === name)?.url ?? (await ofProject());
  const repository = url && (await repositoryAt(url));
  if (url && repository) return {name, url, repository};
  throw unavailable(
    url
      ? `The remote ${name} is ${redactUrls(url)}, which is not a GitHub repository`
      : `${project.id} has no remote ${name}`,
    `Give its \`url\` in the \`remotes\` of ${project.id} in config.yaml.`,
  );
}

async function declaredFor(declared: Declared | undefined, repository: Repository) {
  for (const remote of declared?.remotes ?? []) {
    const found = remote.url && (await repositoryAt(remote.url));
    if (found && isSameRepository(found, repository)) return remote;
  }
  return undefined;
}

/** A fork is reached as its upstream is: by the same protocol, user and host. */
function forkUrl(upstream: string, {owner, name}: Repository): string {
  return upstream.replace(/[\w.-]+\/[\w.-]+\/*$/, () => `${owner}/${name}.git`);
}

function isSameRepository(one: Repository, other: Repository): boolean {
  return fullName(one).toLowerCase() === fullName(other).toLowerCase();
}

function unavailable(message: string, guidance: string): Refusal {
  return new Refusal('pull_request_unavailable', message, {guidance});
}
