import type {Store} from '../../platform/store/store.ts';
import {canonicalOf} from './canonical.ts';
import type {Projects} from './projects.ts';
import {saveShape, shapeFrom} from './shape.ts';

const OF_PULL_REQUESTS = `SELECT DISTINCT canonical FROM checkouts JOIN agents ON checkouts.id = checkout_id
  WHERE project = ? AND pull_request IS NOT NULL AND pruned_at IS NULL`;

/** Gives each project's canonical repositories the shape that config.yaml now asks for. */
export function followShapes(stateFolder: string, store: Store, projects: Projects): void {
  for (const project of projects.all()) {
    const {id} = project;
    const shape = shapeFrom(projects.declared(id), stateFolder);
    saveShape(canonicalOf(stateFolder, project), shape);
    for (const {canonical} of store.all<{canonical: string}>(OF_PULL_REQUESTS, id)) saveShape(canonical, shape);
  }
}
