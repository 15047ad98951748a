import type {Feature, Handlers} from '../feature.ts';
import {beadHandlers} from './beads/handlers.ts';
import {beadParts, type BeadParts} from './beads/index.ts';
import type {Below} from './below.ts';
import {Publisher} from './publisher.ts';
import {standPart} from './stand/index.ts';

export interface BoardFeature extends Feature, Pick<BeadParts, 'beads' | 'records' | 'listing' | 'rulebook'> {}

/** What each part of the board is handed. */
export type Board = Below & BeadParts & {publisher: Publisher};

export function boardFeature(below: Below): BoardFeature {
  const {publish, directory, announce} = below;
  const ofBeads = beadParts(below);
  const {beads, records, listing, rulebook} = ofBeads;
  const publisher = new Publisher(publish, listing);
  const board: Board = {...below, ...ofBeads, publisher};

  beads.on('changed', publisher.noteChange);
  rulebook.on('changed', publisher.noteChange);
  beads.on('changed', (before, after) => {
    for (const id of new Set([before?.holder_id, after.holder_id, after.agent_id])) if (id) announce(id);
  });
  directory.additions.push(({id, bead}) => ({
    bead: bead === null ? null : beads.get(bead).id,
    beads: beads.heldBy(id).map((held) => held.id),
  }));

  const parts: Pick<Feature, 'handlers' | 'start'>[] = [{handlers: beadHandlers(board)}, standPart(board)];

  return {
    ...{beads, records, listing, rulebook},
    async start() {
      for (const part of parts) await part.start?.();
    },
    snapshot: () => ({board: publisher.summary()}),
    handlers: Object.assign({}, ...parts.map(({handlers}) => handlers)) as Handlers,
  };
}
