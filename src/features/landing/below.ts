import type {ActivityFeature} from '../activity/index.ts';
import type {AgentsFeature} from '../agents/index.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Foundation} from '../feature.ts';
import type {MessagesFeature} from '../messages/index.ts';

/** What the lower features offer. Only the files that wire this one together take all of it. */
export type Below = Foundation &
  Pick<CheckoutsFeature, 'projects' | 'checkouts'> &
  Pick<AgentsFeature, 'agents' | 'directory' | 'lifecycle' | 'announce'> &
  Pick<ActivityFeature, 'watcher'> &
  Pick<MessagesFeature, 'mailbox' | 'choices'>;
