import type {ActivityFeature} from '../activity/index.ts';
import type {AgentsFeature} from '../agents/index.ts';
import type {BoardFeature} from '../board/index.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Foundation, Handlers} from '../feature.ts';
import type {LandingFeature} from '../landing/index.ts';
import type {MessagesFeature} from '../messages/index.ts';
import type {SuggestFeature} from '../suggest/index.ts';
import type {Mesh} from './mesh/mesh.ts';
import type {Peers} from './mesh/peers.ts';
import type {Notes} from './notes.ts';

/** What the lower features offer the cluster. */
export type Below = Foundation &
  Pick<CheckoutsFeature, 'projects' | 'checkouts'> &
  Pick<
    AgentsFeature,
    'agents' | 'directory' | 'errands' | 'lifecycle' | 'starter' | 'monitor' | 'downSteps' | 'announce'
  > &
  Pick<ActivityFeature, 'ledger' | 'readMeterNow'> &
  Pick<MessagesFeature, 'mailbox'> &
  Pick<LandingFeature, 'landings' | 'turnGivers' | 'radar' | 'targets'> &
  Pick<BoardFeature, 'beads' | 'claims' | 'moves' | 'rulebook'> &
  Pick<SuggestFeature, 'exchange'> & {handlers: Handlers};

/** What each part of the cluster is handed. */
export type Shared = Below & {notes: Notes; mesh: Mesh; peers: Peers};
