import {errorBody} from '../../../../daemon-client/errors.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import type {RoleRules} from '../../../platform/config/board-rules.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import {awaitStart} from '../../agents/await-start.ts';
import type {Team} from '../team.ts';

/** Sees that a role is live, and leaves one alone that is. Resolves to why it is not, if it is not. */
export async function launchRole(team: Team, project: string, role: RoleRules, environment: Environment) {
  const {agents, directory, lifecycle, starter, crew, plans, rounds} = team;
  const isDriven = role.lifecycle === 'driven';
  const isLive = () => {
    const own = crew.ownOf(project, role.name);
    return own && crew.fits(own, role) && !hasEnded(own.state);
  };
  if (!isDriven && isLive()) return null;
  const planned = await plans.of(project, role, isDriven ? undefined : environment);
  if (!planned) return String(plans.problemOf(project, role.name));

  try {
    // In the project's own turn, so that two launches at once make one agent.
    const id = await rounds.exclusively(project, async () => {
      const own = crew.ownOf(project, role.name);
      if (own && isLive()) return own.id;
      if (own && crew.fits(own, role) && own.host === planned.plan.host.host) {
        agents.together(() => crew.equip(own.id, planned));
        await lifecycle.resume(own.id, 'restart');
        return own.id;
      }
      if (own) await crew.dismiss(own);
      return crew.addOwn(planned);
    });
    starter.admitQueue();
    await awaitStart(agents, id, directory.describe);
    return null;
  } catch (error) {
    const {message, guidance} = errorBody(error);
    return `${message}. ${guidance}`;
  }
}
