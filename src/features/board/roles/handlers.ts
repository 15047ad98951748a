import {Refusal} from '../../../../daemon-client/errors.ts';
import type {ToolReport} from '../../../../daemon-client/records/role.ts';
import {redactSecrets} from '../../../platform/guard/redact.ts';
import {asText} from '../../../platform/hosts/none/protocol.ts';
import {drivenTools, probeTool} from '../../../platform/turns/index.ts';
import {checkStart} from '../../agents/order-handlers.ts';
import type {Caller, Handlers} from '../../feature.ts';
import {actorOf} from '../beads/actor.ts';
import {marker} from '../beads/markers.ts';
import {roleIn} from '../rulebook.ts';
import {refuseOtherProject, type Place} from '../scope.ts';
import type {Team} from '../team.ts';
import {launchRole} from './launch.ts';
import {daemonEnvironment} from './role-plans.ts';
import {whyIdle} from './why.ts';

export function roleHandlers(team: Team): Handlers {
  const {feed, agents, projects, noPane, scope, rulebook, letters, plans, turns, describeRole} = team;

  async function find(input: Place & {role: string}, caller: Caller) {
    const project = await scope.project(input, caller);
    return {project, role: roleIn(await rulebook.read(project), input.role)};
  }

  async function rolesByTool(): Promise<Map<string, {name: string; env: Record<string, string>}[]>> {
    const users = new Map<string, {name: string; env: Record<string, string>}[]>();
    for (const {id: project} of projects.all()) {
      for (const role of rulebook.of(project).roles.values()) {
        const tool = role.lifecycle === 'driven' && ((await plans.of(project, role))?.driver ?? role.type);
        if (tool) users.set(tool, [...(users.get(tool) ?? []), {name: `${project}/${role.name}`, env: role.env}]);
      }
    }
    return users;
  }

  return {
    async 'role.list'(input, {caller}) {
      const project = await scope.project(input, caller);
      return [...(await rulebook.read(project)).roles.values()].map((role) => describeRole(project, role));
    },

    async 'role.start'({role: only, environment, ...place}, {caller}) {
      checkStart({}, team);
      const project = await scope.project(place, caller);
      const rules = await rulebook.read(project);
      if (only === undefined && rules.roles.size === 0) {
        throw new Refusal('role_not_found', [`${project} has no roles`, ...rules.problems].join('; '), {
          guidance: '`caco team init` writes a team of them.',
        });
      }
      const roles = only === undefined ? [...rules.roles.values()] : [roleIn(rules, only)];
      const launch = async (role: (typeof roles)[number]) => {
        const problem = await launchRole(team, project, role, environment);
        return {...describeRole(project, role), problem};
      };
      return Promise.all(roles.map(launch));
    },

    async 'role.send'(input, call) {
      const {project, role} = await find(input, call.caller);
      refuseOtherProject(call.caller, project);
      const letter = letters.send(project, role.name, actorOf(agents, call), input.body);
      return {
        ...letter,
        marker: marker('SENT', `to ${role.name}: ${[...letter.body.slice(0, 200)].slice(0, 80).join('')}`),
      };
    },

    async 'role.inbox'({all, ...input}, {caller}) {
      const own = caller.kind === 'agent' && !caller.visitor ? agents.get(caller.id) : undefined;
      const name = input.role ?? own?.team_role;
      if (!name) throw new Refusal('usage', 'Name a role', {guidance: '`caco role list` shows them.'});
      const {project, role} = await find({...input, role: name}, caller);
      const listed = all ? letters.latest(project, role.name) : letters.unread(project, role.name);
      const last = listed.at(-1);
      if (last && !all && own?.project === project && own.team_role === role.name)
        letters.markAsRead(project, role.name, last.id);
      return listed;
    },

    async 'role.why'(input, {caller}) {
      const {project, role} = await find(input, caller);
      return whyIdle(team, project, role);
    },

    async 'role.turns'(input, {caller}) {
      const {project, role} = await find(input, caller);
      return turns.withLogs(project, role.name).map((turn) => turns.record(turn));
    },

    async 'role.log'(input, {caller}) {
      const {project, role} = await find(input, caller);
      const turn = turns.withLogs(project, role.name).findLast(({id}) => id.startsWith(input.turn ?? ''));
      if (!turn) {
        throw new Refusal(
          'turn_not_found',
          `${role.name} has no log of ${input.turn ? `turn ${input.turn}` : 'a turn'}`,
          {
            guidance: `\`caco role turns ${role.name}\` lists those that it has.`,
          },
        );
      }
      const text = asText(noPane.conversation(turn.id, turns.filesOf(turn).folder));
      return {...turns.record(turn), prompt: redactSecrets(turns.runOf(turn).prompt ?? ''), text: redactSecrets(text)};
    },

    'driven-log': ({limit, after, project}) => feed.read({limit, after, project, subject: 'turn'}),

    async 'agent.tools'({used, probe}) {
      const users = await rolesByTool();
      const reports: ToolReport[] = [];
      for (const tool of drivenTools.filter((one) => !used || users.has(one))) {
        const roles = users.get(tool) ?? [];
        const environment = {...daemonEnvironment(), ...roles[0]?.env};
        const found = await probeTool(tool, environment, {live: Boolean(probe) && roles.length > 0});
        reports.push({...found, roles: roles.map(({name}) => name)});
      }
      return reports;
    },
  };
}
