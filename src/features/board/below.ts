import type {ActivityFeature} from '../activity/index.ts';
import type {AgentsFeature} from '../agents/index.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Foundation} from '../feature.ts';
import type {LandingFeature} from '../landing/index.ts';
import type {LineageFeature} from '../lineage/index.ts';
import type {MessagesFeature} from '../messages/index.ts';

type Offered<Lower> = Omit<Lower, 'handlers' | 'snapshot' | 'start'>;

/** What the lower features offer. Only the files that wire this one together take all of it. */
export type Below = Foundation &
  Offered<CheckoutsFeature> &
  Offered<AgentsFeature> &
  Offered<ActivityFeature> &
  Offered<MessagesFeature> &
  Offered<LandingFeature> &
  Offered<LineageFeature>;
