import type {GuardSettings} from '../../config/guard-schema.ts';
import type {Place} from './place.ts';
import {withoutMarks} from './shell/marks.ts';
import {Denied, Shell} from './shell/shell.ts';
import {walk} from './shell/walk.ts';

export type {Place};

const LONGEST_TEXT = 256 * 1024;

/**
 * Why the deny list refuses some shell text, if it does. It follows the text as a shell would, and runs none of it.
 * A command that fits a pattern in `allowed` passes, though not another that it runs in turn.
 */
export function whyDenied(
  script: string,
  place: Place,
  {deny}: Pick<GuardSettings, 'deny'>,
  allowed: readonly string[] = [],
): string | undefined {
  if (script.length > LONGEST_TEXT) return 'The text cannot be judged: it is longer than 256 KiB; split it up';
  if (script.includes('\0')) return 'The text cannot be judged: it holds a NUL character; take that out';
  try {
    new Shell(place, {deny, allowed}, walk).runText(withoutMarks(script), undefined);
    return undefined;
  } catch (error) {
    if (error instanceof Denied) return error.message;
    throw error;
  }
}
