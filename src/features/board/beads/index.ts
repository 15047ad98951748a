import type {Below} from '../below.ts';
import {Rulebook} from '../rulebook.ts';
import {Scope} from '../scope.ts';
import {BeadTable} from './bead-table.ts';
import {Claims} from './claims.ts';
import {Dependencies} from './dependencies.ts';
import {Editor} from './editor.ts';
import {HandIns} from './hand-ins.ts';
import {Listing} from './listing.ts';
import {Moves} from './moves.ts';
import {Notes} from './notes.ts';
import {BeadRecords} from './records.ts';
import {Workplaces} from './workplaces.ts';

export type BeadParts = ReturnType<typeof beadParts>;

/** The board without its roles: the beads, and what may be done to them. */
export function beadParts(
  below: Pick<Below, 'stateFolder' | 'store' | 'feed' | 'config' | 'projects' | 'agents' | 'checkouts'>,
) {
  const {store, feed, projects, agents, checkouts} = below;
  const rulebook = new Rulebook(below);
  const beads = new BeadTable(store, feed);
  const dependencies = new Dependencies(store, beads);
  const workplaces = new Workplaces(agents, checkouts);
  const handIns = new HandIns({agents, checkouts, beads});
  const claims = new Claims({agents, beads, rulebook});
  const records = new BeadRecords(beads, rulebook);
  return {
    ...{rulebook, beads, dependencies, workplaces, handIns, claims, records},
    scope: new Scope(projects, beads),
    listing: new Listing(store, beads, records),
    editor: new Editor({beads, claims, dependencies}),
    moves: new Moves({beads, claims, rulebook, workplaces, handIns}),
    notes: new Notes({beads, claims, rulebook, workplaces}),
  };
}
