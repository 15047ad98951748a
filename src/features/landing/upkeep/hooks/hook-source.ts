import {isRefusal} from '../../../../../daemon-client/errors.ts';
import type {ProjectHooks} from '../../../../platform/config/hooks-schema.ts';
import {lookUp} from '../../../../platform/files/look-up.ts';
import {askGit} from '../../../../platform/git/git.ts';
import {remoteTarget} from '../../../checkouts/canonical.ts';
import {localTarget} from '../../../checkouts/local-repository.ts';
import type {ProjectRow} from '../../../checkouts/projects.ts';
import {Target} from '../../../checkouts/target.ts';
import type {Line} from '../../target-watch.ts';

export type EventName = keyof ProjectHooks;
export const EVENT_NAMES: EventName[] = ['checkout_updated', 'tag_pushed'];

/** The hooks in a commit's `.cacophony/project.yaml`, or what is wrong with that file. */
export interface SharedHooks {
  hooks: ProjectHooks;
  error?: string;
}

export async function readSharedHooks({canonical, target}: Line, tip: string): Promise<SharedHooks> {
  try {
    return {hooks: (await new Target(target, canonical, tip).settings()).hooks};
  } catch (error) {
    if (isRefusal(error, 'config_invalid')) return {hooks: {}, error: error.message};
    throw error;
  }
}

export function countActions(hooks: ProjectHooks): number {
  return EVENT_NAMES.flatMap((event) => hooks[event] ?? []).length;
}

/** The branch that is watched even when no agent works towards it. It does not follow the operator's `git switch`. */
export async function mainBranch({path: cwd, remote}: ProjectRow, canonical: string): Promise<string> {
  if (!cwd) return remoteTarget(remote, undefined, canonical);

  const ask = async (...args: string[]) => (lookUp(cwd) ? askGit(args, {cwd}) : undefined);
  const ofOrigin = await ask('symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD');
  for (const branch of [ofOrigin?.replace('refs/remotes/origin/', ''), 'main', 'master']) {
    if (branch && (await ask('show-ref', '--verify', `refs/heads/${branch}`))) return branch;
  }
  return localTarget(cwd, undefined);
}
