import type {Feature} from '../feature.ts';
import type {Below} from './below.ts';

/** Each policy for agents that have a parent. */
const PARTS: ((below: Below) => Omit<Feature, 'snapshot'>)[] = [];

export function delegationFeature(below: Below): Feature {
  const parts = PARTS.map((make) => make(below));
  return {
    snapshot: () => ({}),
    handlers: Object.assign({}, ...parts.map(({handlers}) => handlers)) as Feature['handlers'],
    async start() {
      for (const part of parts) await part.start?.();
    },
  };
}
