import {guardSchema} from '../../../../src/platform/config/guard-schema.ts';
import {whyDenied, type Place} from '../../../../src/platform/guard/deny/judge.ts';

/** None of these folders exists. Every test here only judges text, and runs none of it. */
export const PLACE: Place = {
  cwd: '/home/keeper/code/lighthouse',
  home: '/home/keeper',
  stateFolder: '/home/keeper/.caco',
  repositories: ['/home/keeper/code/lighthouse'],
  fleetPids: [4321],
};

export function judge(script: string, {guard = {}, place = {}}: {guard?: object; place?: Partial<Place>} = {}) {
  const settings = guardSchema().parse(guard);
  return whyDenied(script, {...PLACE, ...place}, settings, settings.agents.allow);
}
