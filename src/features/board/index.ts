import type {Finding} from '../../../daemon-client/records/health.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {Feature, Handlers} from '../feature.ts';
import {beadHandlers} from './beads/handlers.ts';
import {beadParts, type BeadParts} from './beads/index.ts';
import type {Below} from './below.ts';
import {boardFindings} from './findings.ts';
import {fleetPart} from './fleet/index.ts';
import {interchangeHandlers} from './interchange/handlers.ts';
import {Publisher} from './publisher.ts';
import {roleHandlers} from './roles/handlers.ts';
import {beadErrand} from './spawning.ts';
import {standPart} from './stand/index.ts';
import {assembleTeam} from './team.ts';

export interface BoardFeature
  extends Feature, Pick<BeadParts, 'beads' | 'records' | 'listing' | 'rulebook' | 'claims' | 'moves'> {
  /** For the watchdog. */
  findings: () => Finding[];
  /** For a heartbeat. */
  unpublishedWork: (agent: AgentRow) => string | undefined;
}

/** What each part of the board is handed. */
export type Board = Below & BeadParts & {publisher: Publisher};

export function boardFeature(below: Below): BoardFeature {
  const {publish, directory, announce} = below;
  const ofBeads = beadParts(below);
  const {beads, records, listing, rulebook, claims, moves} = ofBeads;
  const publisher = new Publisher(publish, listing);
  const board: Board = {...below, ...ofBeads, publisher};

  below.projects.users.push((project) => beads.where('project = ? LIMIT 1', project).length > 0);
  beads.on('changed', publisher.noteChange);
  rulebook.on('changed', publisher.noteChange);
  beads.on('changed', (before, after) => {
    for (const id of new Set([before?.holder_id, after.holder_id, after.agent_id])) if (id) announce(id);
  });
  directory.additions.push(({id, bead}) => ({
    bead: bead === null ? null : beads.get(bead).id,
    beads: beads.heldBy(id).map((held) => held.id),
  }));

  below.errands.push(beadErrand(board));

  const {team, start} = assembleTeam(board);
  const fleet = fleetPart(board);
  const parts: (Pick<Feature, 'handlers' | 'start'> & Partial<Pick<BoardFeature, 'findings'>>)[] = [
    {handlers: beadHandlers(board)},
    {handlers: interchangeHandlers(board)},
    {handlers: roleHandlers(team), start, findings: () => boardFindings(team, Date.now())},
    standPart(board),
    fleet,
  ];

  return {
    ...{beads, records, listing, rulebook, claims, moves},
    unpublishedWork: fleet.unpublishedWork,
    findings: () => parts.flatMap((part) => part.findings?.() ?? []),
    async start() {
      for (const part of parts) await part.start?.();
    },
    snapshot: () => ({board: publisher.summary()}),
    handlers: Object.assign({}, ...parts.map(({handlers}) => handlers)) as Handlers,
  };
}
