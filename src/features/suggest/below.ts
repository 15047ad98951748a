import type {Snapshot} from '../../../daemon-client/records/fleet.ts';
import type {AgentsFeature} from '../agents/index.ts';
import type {BoardFeature} from '../board/index.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Foundation} from '../feature.ts';
import type {LandingFeature} from '../landing/index.ts';
import type {MessagesFeature} from '../messages/index.ts';

/** What suggestions read of the features below. They change none of it. */
export type Below = Foundation &
  Pick<CheckoutsFeature, 'projects' | 'checkouts'> &
  Pick<AgentsFeature, 'agents' | 'directory' | 'fleetPids'> &
  Pick<MessagesFeature, 'choices' | 'mailbox'> &
  Pick<BoardFeature, 'beads' | 'records'> &
  Pick<LandingFeature, 'landings'> & {landingSnapshot: () => Pick<Partial<Snapshot>, 'landings' | 'conflicts'>};
