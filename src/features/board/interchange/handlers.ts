import type {Handlers} from '../../feature.ts';
import type {BeadParts} from '../beads/index.ts';
import {exportBead} from './export.ts';
import {importBeads, type ImportNeeds} from './import.ts';

export function interchangeHandlers(needs: ImportNeeds & Pick<BeadParts, 'scope' | 'rulebook'>): Handlers {
  const {beads, scope, rulebook} = needs;
  return {
    async 'bd.import'(order, {caller}) {
      const project = await scope.project(order, caller);
      return importBeads(needs, project, await rulebook.read(project), order);
    },

    async 'bd.export'(place, {caller}) {
      const project = await scope.project(place, caller);
      return beads.where('project = ? ORDER BY key', project).map((bead) => exportBead(beads, bead));
    },
  };
}
