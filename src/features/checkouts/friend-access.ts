import {dirname, join} from 'node:path';
import {Refusal} from '../../../daemon-client/errors.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {configText} from '../../platform/git/config-text.ts';
import {sideFile, type CheckoutRow} from './checkout-row.ts';
import type {Projects} from './projects.ts';

const REFUSES_COMMITS = '#!/bin/sh\necho "This friend project is read-only: it lacks checkout_write." >&2\nexit 1\n';

/** The project that a checkout's work lands in, given that of its agent. */
export function projectOf({project}: {project: string}, {friend}: Pick<CheckoutRow, 'friend'>): string {
  return friend ?? project;
}

/** `main`, or `main of harbour` for a friend's. */
export function targetName({target, friend}: Pick<CheckoutRow, 'target' | 'friend'>): string {
  return friend ? `${target} of ${friend}` : target;
}

/** It is asked of config.yaml each time, so a grant that is taken back holds for live agents too. */
export function mayWrite(projects: Projects, project: string, friend: string): boolean {
  const isGranted = projects.declared(project)?.friends.some((one) => one.name === friend && one.checkout_write);
  // The checks of a project that is gone have gone with it.
  return Boolean(isGranted && projects.find(friend));
}

export function refuseUnlessWritable(projects: Projects, project: string, {friend}: CheckoutRow): void {
  if (!friend || mayWrite(projects, project, friend)) return;
  projects.get(friend);
  throw new Refusal('checkout_read_only', `${friend} is a read-only friend of ${project}`, {
    guidance: `The operator may give it \`checkout_write: true\`, in the \`friends\` of ${project} in config.yaml.`,
  });
}

/** A friend's git config includes this file, so its access changes with no write inside the agent's repository. */
export function writeAccess(checkout: CheckoutRow, isWritable: boolean): void {
  const file = sideFile(checkout, 'access');
  const hooks = join(dirname(file), 'read-only-hooks');
  if (!isWritable) writeFile(join(hooks, 'pre-commit'), REFUSES_COMMITS, {mode: 0o700});
  writeFile(file, configText(isWritable ? [] : [['core.hooksPath', hooks]]));
}
