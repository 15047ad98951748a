import {join} from 'node:path';
import type {Output, ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import {launchedRoles} from '../print/team.ts';
import type {Session} from '../session.ts';
import {folderOf, projectHere} from './project-here.ts';

export async function launch({target, ...order}: ParsedInput<'launch'>, session: Session): Promise<Output<'launch'>> {
  if (target === 'vscode') return writeTasks(order, session);

  const roles = await session.client.call('role.start', order, session.requestId);
  if (roles.length === 0) throw noSuchRole('The project has no roles', []);
  if (roles.every(({problem}) => problem === null)) return {roles, file: null, added: [], kept: []};
  throw new Refusal('role_start_failed', `Not every role could start:\n${launchedRoles(roles)}`, {
    guidance: 'Mend that, then run `caco launch` again. `caco role why ROLE` says more.',
    roles,
  });
}

async function writeTasks(order: Omit<ParsedInput<'launch'>, 'target'>, session: Session): Promise<Output<'launch'>> {
  const project = await projectHere(order, session);
  const file = join(folderOf(project), '.vscode/tasks.json');
  const roles = (await session.client.call('role.list', {project: project.name})).map(({name}) => name);
  if (order.role && !roles.includes(order.role)) throw noSuchRole(`The project has no role named ${order.role}`, roles);

  const {addTasks, cacoTasks} = await import('./vscode-tasks.ts');
  return {roles: [], file, ...addTasks(file, cacoTasks(order.role ? [order.role] : roles, session.stateFolder))};
}

function noSuchRole(message: string, roles: readonly string[]): Refusal {
  const guidance = roles.length > 0 ? `It has ${roles.join(', ')}.` : '`caco team init` writes a team of roles.';
  return new Refusal('role_not_found', message, {guidance});
}
