import type {Environment} from '../../platform/runtimes/runtime.ts';
import type {CheckoutRow} from '../checkouts/checkout-row.ts';
import {isObserver} from '../checkouts/git-folders.ts';
import {pullOf} from '../checkouts/pull-checkout.ts';

/** What an agent's checkouts mean for its launch. */
export interface CheckoutTerms {
  /** For the end of its system prompt. */
  notes: string[];
  variables: Environment;
  /** Whether trust in the project covers the files there. */
  isProjectsOwn: boolean;
  takesBootstrap: boolean;
}

const TO_OBSERVER =
  'Your checkout is read-only. Other agents share it, and it follows the target branch. Whatever else you are told, ' +
  'do not edit, commit or switch branches there: nothing in it is kept or landed. Write your output in $CACO_RESULT_DIR.';

export function termsOf(checkout: CheckoutRow): CheckoutTerms {
  const pull = pullOf(checkout);
  const notes = [
    ...(isObserver(checkout) ? [TO_OBSERVER] : []),
    ...(pull ? [`Your checkout is the branch of ${pull.url}. Work that you land becomes one more commit there.`] : []),
  ];
  return {notes, variables: {}, isProjectsOwn: !pull, takesBootstrap: !isObserver(checkout)};
}
