import {git} from '../../platform/git/git.ts';
import {privateRef, type CheckoutRow} from './checkout-row.ts';
import {landedWork, type Landed} from './diff-base.ts';

/** What a checkout on another machine held, as commits. */
export interface Work {
  checkpoint: string;
  base_commit: string;
  upstream: string | null;
  landed: Landed[];
  /** The agent's branches other than its own, by name. */
  branches: Record<string, string>;
}

/** Nothing, for a checkout that was never made. */
export async function workOf(checkout: CheckoutRow): Promise<Work | null> {
  const {canonical, branch, last_checkpoint: checkpoint, base_commit, upstream} = checkout;
  if (!checkpoint || !base_commit) return null;
  const prefix = privateRef(checkout, 'heads/');
  const listing = await git(['--git-dir', canonical, 'for-each-ref', '--format=%(objectname) %(refname)', prefix]);
  const heads = [...listing.matchAll(/^(\w+) (.+)$/gm)].map(([, commit = '', ref = '']) => {
    const name = ref.slice(prefix.length);
    return {commit, name};
  });
  // Its own branch has another name elsewhere. If HEAD has left it, it is kept like any other.
  const head = await git(['--git-dir', canonical, 'rev-parse', `${checkpoint}^`]);
  const others = heads.filter(({name, commit}) => name !== branch || commit !== head);
  const branches = Object.fromEntries(others.map(({name, commit}) => [name, commit]));
  return {checkpoint, base_commit, upstream, landed: landedWork(checkout), branches};
}

export function commitsOf({checkpoint, base_commit, upstream, landed, branches}: Work): string[] {
  return [checkpoint, base_commit, upstream ?? [], landed.map(({head}) => head), Object.values(branches)].flat();
}

/** Gives work that has been fetched a ref, from which it can be fetched in turn. */
export async function holdWork(checkout: CheckoutRow, {checkpoint}: Work): Promise<void> {
  await git(['--git-dir', checkout.canonical, 'update-ref', privateRef(checkout, 'foreign'), checkpoint]);
}

/** Makes its branches those that the checkout's folder is rebuilt with. */
export async function setBranches(checkout: CheckoutRow, {checkpoint, branches}: Work): Promise<void> {
  const heads = Object.entries({...branches, [checkout.branch]: `${checkpoint}^`});
  const input = heads
    .map(([name, commit]) => `update ${privateRef(checkout, `heads/${name}`)}\0${commit}\0\0`)
    .join('');
  await git(['--git-dir', checkout.canonical, 'update-ref', '-z', '--stdin'], {input});
}
