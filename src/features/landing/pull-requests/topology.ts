import type {Config} from '../../../platform/config/schema.ts';
import {askGit, git} from '../../../platform/git/git.ts';
import {repositoryAt, type Repository} from '../../../platform/github/repository.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {projectOf} from '../../checkouts/friend-access.ts';
import {Rejection, type Delivery} from '../destination.ts';

type Declared = Config['projects'][number]['remotes'];
type Direction = 'fetch' | 'push';

export interface Remote {
  name: string;
  /** What git is given. */
  url: string;
  repository: Repository;
}

/** Where a pull request's branch is pushed, and what it is opened against. */
export interface Topology {
  head: Remote;
  base: Remote;
  baseBranch: string;
}

export async function findTopology({agent, checkout, settings}: Delivery, declared: Declared): Promise<Topology> {
  const where = `the \`remotes\` of ${projectOf(agent, checkout)} in config.yaml`;
  const isKnown = (name: string) => name === 'origin' || declared.some((remote) => remote.name === name);

  const headName = settings.reintegrate_target ?? 'origin';
  if (!isKnown(headName)) throw notSetUp(`integration.reintegrate_target is ${headName}, which is not among ${where}`);
  if (!(declared.find(({name}) => name === headName)?.push ?? headName === 'origin')) {
    throw notSetUp(
      `The remote ${headName} does not allow pushes. Give it \`push: true\` in ${where}, ` +
        'or name one that does in integration.reintegrate_target',
    );
  }

  const [, prefix = '', rest = ''] = /^([^/]+)\/(.+)$/.exec(settings.pr_base ?? '') ?? [];
  const [baseName, baseBranch] = isKnown(prefix) ? [prefix, rest] : ['origin', settings.pr_base ?? checkout.target];
  if ((await askGit(['check-ref-format', `refs/heads/${baseBranch}`])) === undefined) {
    throw notSetUp(`integration.pr_base is ${settings.pr_base}, which is neither BRANCH nor REMOTE/BRANCH`);
  }

  const locate = async (name: string, direction: Direction): Promise<Remote> => {
    const given = declared.find((remote) => remote.name === name)?.url;
    const address = await (given ? configured(checkout, given) : undeclared(checkout, name, direction));
    if (!address)
      throw notSetUp(
        `A pull request needs the remote ${name}. Give its \`url\` in ${where}, or land with --mode direct`,
      );
    // `insteadOf` may expand a shorthand into GitHub's address, or turn GitHub's address into a mirror's.
    const repository = (await repositoryAt(address.written)) ?? (await repositoryAt(address.expanded));
    if (repository) return {name, url: address.url, repository};
    throw notSetUp(
      `The remote ${name} is ${address.written}, which is not a GitHub repository. Give its \`url\` in ${where}`,
    );
  };
  return {head: await locate(headName, 'push'), base: await locate(baseName, 'fetch'), baseBranch};
}

interface Address {
  written: string;
  expanded: string;
  url: string;
}

async function configured({canonical}: CheckoutRow, url: string): Promise<Address> {
  return {written: url, expanded: await git(['--git-dir', canonical, 'ls-remote', '--get-url', '--', url]), url};
}

/** A remote with no URL in config.yaml is the project's own, or that of the operator's repository. */
async function undeclared(checkout: CheckoutRow, name: string, direction: Direction): Promise<Address | undefined> {
  const cwd = checkout.source_path;
  if (!cwd) return name === 'origin' ? configured(checkout, checkout.remote) : undefined;

  const setting = async (key: string) =>
    (await askGit(['config', '--get-all', `remote.${name}.${key}`], {cwd}))?.split('\n')[0];
  const written = (direction === 'push' ? await setting('pushurl') : undefined) ?? (await setting('url'));
  if (!written) return undefined;
  // Expanded there, since the canonical repository does not have that repository's own `insteadOf` rules.
  const url = await git(['remote', 'get-url', ...(direction === 'push' ? ['--push'] : []), '--', name], {cwd});
  return {written, expanded: url, url};
}

function notSetUp(reason: string): Rejection {
  return new Rejection('setup_failed', reason);
}
