import type {Feature} from '../../feature.ts';
import type {Shared} from '../below.ts';

/** Orchestrator mode, and the files that carry a long job from turn to turn. */
export function missionPart({missions, directory, announce}: Shared): Omit<Feature, 'snapshot'> {
  directory.additions.push(({id}) => ({mission: missions.record(id)}));
  missions.on('changed', announce);
  return {handlers: {}};
}
