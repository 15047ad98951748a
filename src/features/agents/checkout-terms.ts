import {join} from 'node:path';
import type {Environment} from '../../platform/runtimes/runtime.ts';
import type {CheckoutRow} from '../checkouts/checkout-row.ts';
import {friendsFolder, type Friends} from '../checkouts/friends.ts';
import {foldersOf, hasOwnObjects, isObserver} from '../checkouts/git-folders.ts';
import {pullOf} from '../checkouts/pull-checkout.ts';

/** What an agent's checkouts mean for its launch. */
export interface CheckoutTerms {
  folder: string;
  /** For the end of its system prompt. */
  notes: string[];
  variables: Environment;
  /** Whether trust in the project covers the files there. */
  isProjectsOwn: boolean;
  takesBootstrap: boolean;
  /** For a sandbox. */
  folders: {writable: string[]; readable: string[]; hidden: string[]; friends: string};
}

const TO_OBSERVER =
  'Your checkout is read-only. Other agents share it, and it follows the target branch. Whatever else you are told, ' +
  'do not edit, commit or switch branches there: nothing in it is kept or landed. Write your output in $CACO_RESULT_DIR.';

type Wanted = ReturnType<Friends['wantedBy']>;

export function termsOf(checkout: CheckoutRow, friends: Wanted): CheckoutTerms {
  const pull = pullOf(checkout);
  const notes = [
    ...(isObserver(checkout) ? [TO_OBSERVER] : []),
    ...(pull ? [`Your checkout is the branch of ${pull.url}. Work that you land becomes one more commit there.`] : []),
    ...(friends.length > 0 ? [aboutFriends(friendsFolder(checkout), friends)] : []),
  ];
  const variables = {CACO_FRIENDS_DIR: friendsFolder(checkout)};
  return {
    folder: checkout.folder,
    notes,
    variables,
    isProjectsOwn: !pull,
    takesBootstrap: !isObserver(checkout),
    folders: foldersFor(checkout),
  };
}

function foldersFor(checkout: CheckoutRow): CheckoutTerms['folders'] {
  const borrowed = hasOwnObjects(checkout) ? [] : [join(checkout.canonical, 'objects')];
  return {
    writable: isObserver(checkout) ? [] : foldersOf(checkout),
    readable: isObserver(checkout) ? [checkout.folder, ...borrowed] : borrowed,
    hidden: checkout.source_path ? [checkout.source_path] : [],
    friends: friendsFolder(checkout),
  };
}

function aboutFriends(folder: string, friends: Wanted): string {
  const lines = friends.map(({name, isWritable}) => {
    const landing = `commit there, and land it with \`caco agent reintegrate --friend ${name}\` before you complete`;
    return `- ${join(folder, name)}: ${isWritable ? landing : 'read-only, so change nothing there'}`;
  });
  const intro = 'Other projects are being cloned for you. `caco agent status` says whether each is ready.';
  return [intro, ...lines].join('\n');
}
