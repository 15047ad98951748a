import {friendText} from '../../daemon-client/checkout-text.ts';
import type {Friend} from '../../daemon-client/records/checkout.ts';
import {count} from '../../daemon-client/text.ts';
import {span} from '../../hooks/screen/cells.ts';
import type {Span} from '../../hooks/screen/style.ts';
import type {Theme} from '../../hooks/screen/themes.ts';

/** One that is ready and untouched takes no line in the list. */
export function hasNews({state, files_changed: files}: Friend): boolean {
  return state !== 'ready' || files > 0;
}

export function friendFlags(friends: readonly Friend[], theme: Theme, inFull: boolean): Span[] {
  // The line may be cut short. A failure's reason is long, so it follows the other news.
  const rank = (friend: Friend) => (friend.state === 'failed' ? 1 : hasNews(friend) ? 0 : 2);
  const shown = inFull ? friends : friends.filter(hasNews);
  return shown
    .toSorted((one, other) => rank(one) - rank(other))
    .map((friend) => {
      const {project, state, files_changed: files} = friend;
      const inShort = state === 'ready' ? `${project} ${count(files, 'file')}` : `friend ${project} ${state}`;
      const tone = state === 'failed' ? theme.bad : files > 0 ? theme.accent : theme.muted;
      return span(inFull ? friendText(friend) : inShort, tone);
    });
}
