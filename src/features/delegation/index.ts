import type {Feature} from '../feature.ts';
import type {Below, Shared} from './below.ts';
import {familyPart} from './family-handlers.ts';
import {herdPart} from './herd/index.ts';
import {missionPart} from './mission/index.ts';
import {Missions} from './mission/missions.ts';
import {workersPart} from './workers/index.ts';

const PARTS: ((shared: Shared) => Omit<Feature, 'snapshot'>)[] = [herdPart, missionPart, workersPart, familyPart];

export function delegationFeature(below: Below): Feature {
  const shared = {...below, missions: new Missions(below.store, below.agents)};
  const parts = PARTS.map((make) => make(shared));
  return {
    snapshot: () => ({}),
    handlers: Object.assign({}, ...parts.map(({handlers}) => handlers)) as Feature['handlers'],
    async start() {
      for (const part of parts) await part.start?.();
    },
  };
}
