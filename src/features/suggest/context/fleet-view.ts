import type {Agent} from '../../../../daemon-client/records/agent.ts';
import type {Card} from '../../../../daemon-client/records/bead.ts';
import type {Choice} from '../../../../daemon-client/records/choice.ts';
import type {FeedEvent} from '../../../../daemon-client/records/feed.ts';
import type {Conflict, Landing} from '../../../../daemon-client/records/landing.ts';
import type {Message} from '../../../../daemon-client/records/message.ts';
import type {Project} from '../../../../daemon-client/records/project.ts';
import {operationIn} from '../../checkouts/commit-work.ts';
import type {Below} from '../below.ts';
import type {Scope} from './scope.ts';

const RECENT_BEADS = 30;
const RECENT_MESSAGES = 20;
const RECENT_EVENTS = 60;

export type SeenAgent = Agent & {
  /** What git is in the middle of in its checkout, such as a rebase. */
  unfinished: string | undefined;
  /** `caco down` has stopped it. */
  awaitsUp: boolean;
};

/** The fleet at one moment, as far as a scope reaches. */
export interface FleetView {
  scope: Scope;
  node: string;
  projects: Project[];
  agents: SeenAgent[];
  choices: Choice[];
  landings: Landing[];
  conflicts: Conflict[];
  /** Those that changed last come first. */
  beads: Card[];
  /** Newest first, as is the feed. */
  messages: Message[];
  feed: FeedEvent[];
}

export function viewFleet(scope: Scope, below: Below): FleetView {
  const {config, feed, projects, checkouts, agents, directory, choices, mailbox, beads, records} = below;
  const {landings = [], conflicts = []} = below.landingSnapshot();
  const {project} = scope;
  const inScope = (item: {project: string}) => item.project === (project ?? item.project);
  const known = projects.all().filter(({id}) => inScope({project: id}));
  return {
    scope,
    node: config.current.node,
    projects: known.map((row) => projects.record(row)),
    agents: agents
      .all()
      .filter(inScope)
      .map((row) => ({
        ...directory.record(row),
        unfinished: operationIn(checkouts.get(row.checkout_id)),
        awaitsUp: row.state === 'stopped' && row.resume_on_up === 1,
      })),
    choices: choices
      .open()
      .map((row) => choices.record(row))
      .filter(inScope),
    landings: landings.filter(inScope),
    conflicts: conflicts.filter(inScope),
    beads: known
      .flatMap(({id}) => beads.where('project = ? ORDER BY updated_at DESC LIMIT ?', id, RECENT_BEADS))
      .sort((one, other) => other.updated_at.localeCompare(one.updated_at))
      .slice(0, RECENT_BEADS)
      .map((row) => records.card(row)),
    messages: mailbox
      .latest({project, limit: RECENT_MESSAGES})
      .map((row) => mailbox.record(row))
      .reverse(),
    feed: feed
      .read({project, limit: RECENT_EVENTS})
      .filter(({kind}) => kind !== 'suggest.created')
      .reverse(),
  };
}
