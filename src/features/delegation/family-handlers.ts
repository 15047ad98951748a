import {Refusal} from '../../../daemon-client/errors.ts';
import type {Handlers} from '../feature.ts';
import type {Below} from './below.ts';

/** An agent that has worked for days may have had thousands. */
const MOST_ENDED = 100;

const LISTED = `parent_id = ?1 AND state != 'discarded' AND (state NOT IN ('completed', 'failed', 'stopped')
  OR id IN (SELECT id FROM agents WHERE parent_id = ?1 ORDER BY state_since DESC LIMIT ${MOST_ENDED}))`;

/** What pi's extension shows of an agent's children, whatever their policy. */
export function familyPart({agents, directory}: Pick<Below, 'agents' | 'directory'>): {handlers: Handlers} {
  const handlers: Handlers = {
    async 'agent.family'(selector, {caller}) {
      const id = await directory.find(selector, caller);
      return {
        agent: directory.describe(id),
        children: agents.where(LISTED, id).map((child) => directory.record(child)),
      };
    },

    async 'agent.point'({to, ...selector}, {caller}) {
      const from = agents.get(await directory.find(selector, caller));
      const [target] = agents.where('id = ? AND (parent_id = ? OR id = ?)', to, from.id, from.parent_id ?? '');
      if (!target) {
        throw new Refusal('child_not_found', `${to} is neither the parent nor a child of ${from.name}`, {
          guidance: '`caco herd status` lists the children.',
        });
      }
      agents.tell(target, 'herd.opened', `was opened from the pane of ${from.name}`);
      return directory.record(target);
    },
  };
  return {handlers};
}
