import type {Output} from '../../../../daemon-client/catalog/index.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {count} from '../../../../daemon-client/text.ts';
import {lacksCommand, type RoleRules} from '../../../platform/config/board-rules.ts';
import {probeTool} from '../../../platform/turns/index.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Team} from '../team.ts';
import {daemonEnvironment} from './role-plans.ts';
import {findSleep} from './sleeper.ts';
import {WAKE_TOPIC} from './waker.ts';

type Fault = [text: string, guidance: string] | undefined | false;
type Check = [name: string, look: (team: Team, project: string, role: RoleRules) => Fault | Promise<Fault>];

const OF_EVERY_ROLE: Check[] = [
  ['the daemon takes work', ({starter}) => starter.closed && ['the fleet is going down', 'Run `caco up`.']],
  [
    'its settings are sound',
    ({config, rulebook}, project, role) => {
      const {name} = role;
      if (lacksCommand(role)) return ['its type is command, and it has no command', 'Set `command` on the role.'];
      const strayKeys = config.warnings.filter((warning) => warning.toLowerCase().includes(`.roles.${name}.`));
      const {problems, hindered} = rulebook.of(project);
      const own = problems.filter((problem) => hindered.get(problem)?.includes(name) ?? true);
      const [problem = config.error] = [...own, ...strayKeys];
      return problem !== null && [problem, 'Correct that. `caco config validate` checks the files.'];
    },
  ],
];

const OF_DRIVEN: Check[] = [
  [
    'its profile and its tool are usable',
    async ({plans}, project, role) => {
      const planned = await plans.of(project, role);
      if (!planned?.driver) return [String(plans.problemOf(project, role.name)), 'It is tried again every 10 seconds.'];
      const {problem, fix} = await probeTool(planned.driver, {...daemonEnvironment(), ...role.env}, {live: false});
      return (
        problem !== null && [
          `in the daemon's environment, ${problem}`,
          `${fix} If that changes PATH, run \`caco daemon restart\`.`,
        ]
      );
    },
  ],
  [
    'it is not halted, given up or in backoff',
    ({jobs}, project, role) => {
      const hindrance = jobs.hindrance(project, role);
      if (!hindrance || hindrance.kind === 'busy') return undefined;
      const first = {
        halted: 'Run',
        escalated: `Put right what \`caco role log ${role.name}\` shows, then run`,
        backoff: 'Wait, or run',
      };
      return [hindrance.text, `${first[hindrance.kind]} \`caco agent resume ${hindrance.agent.name}\`.`];
    },
  ],
  ['its turns get on', ({crew}, project, {name}) => crew.of(project, name).map(faultOfAgent).find(Boolean)],
  [
    'it has a free worker',
    ({jobs}, project, role) => {
      const hindrance = jobs.next(project, role) && jobs.hindrance(project, role);
      return hindrance && [`${hindrance.text}, and more work waits`, 'Wait, or raise its `workers`.'];
    },
  ],
];

const OF_PANE: Check[] = [
  [
    'it is launched',
    ({crew, plans}, project, {name}) => {
      const own = crew.ownOf(project, name);
      const text =
        plans.problemOf(project, name) ?? (own ? `its agent is ${own.state}: ${own.reason}` : 'it has no agent');
      return (!own || hasEnded(own.state)) && [text, `Run \`caco launch ${name}\`.`];
    },
  ],
  ['its agent is well', ({crew}, project, {name}) => crew.of(project, name).map(faultOfAgent).find(Boolean)],
  [
    'a wake reaches it',
    async ({stateFolder, agents, crew, mailbox, waker}, project, role) => {
      const own = crew.ownOf(project, role.name) as AgentRow;
      const waiting = mailbox.waitingOn(own.id, WAKE_TOPIC);
      if (waiting)
        return [`its wake is ${waiting.status}: ${waiting.reason}`, `See \`caco agent attach ${own.name}\`.`];
      if (!waker.isOwedWake(own, role)) return undefined;
      if (
        role.lifecycle === 'self-loop' &&
        own.type === 'command' &&
        !(await findSleep(stateFolder, own, agents.runOf(own.id)))
      ) {
        return [
          'it runs no `sleep` that could be interrupted',
          'It is woken as soon as it does. Nothing else is signalled.',
        ];
      }
      return own.activity === 'working'
        ? ['it is in the middle of a turn', 'It is woken when that ends.']
        : ['it was woken a moment ago', 'The next wake follows after `turns.wake_gap_secs`.'];
    },
  ],
];

const HAS_WORK: Check = [
  'nothing holds up its beads',
  ({beads, records, listing}, project, {name, queues}) => {
    const inQueues = queues.flatMap((queue) =>
      beads.where('project = ? AND queue = ? ORDER BY priority, key LIMIT 50', project, queue),
    );
    const [first] = inQueues;
    const isMoving = inQueues.some((bead) => bead.assignee === name && !records.waitOf(bead));
    const hasReady = listing.countReady(project, queues) > 0 && inQueues.some(({agent_id: id}) => id === null);
    if (!first || isMoving || hasReady || inQueues.some((bead) => records.card(bead).reason.startsWith('ready')))
      return undefined;
    const others = inQueues.length > 1 ? `, and ${count(inQueues.length - 1, 'other')} cannot be taken either` : '';
    return [`${first.id}: ${records.card(first).reason}${others}`, `See \`caco bd show ${first.id}\`.`];
  },
];

/** Goes through what a role needs in order to react, and stops at the first thing that is wrong. */
export async function whyIdle(team: Team, project: string, role: RoleRules): Promise<Output<'role.why'>> {
  const passed: string[] = [];
  for (const [check, look] of [...OF_EVERY_ROLE, ...(role.lifecycle === 'driven' ? OF_DRIVEN : OF_PANE), HAS_WORK]) {
    const fault = await look(team, project, role);
    if (fault) return {role: role.name, passed, problem: {check, text: fault[0], guidance: fault[1]}};
    passed.push(check);
  }
  return {role: role.name, passed, problem: null};
}

function faultOfAgent({name, state, reason}: AgentRow): Fault {
  const resume = `Run \`caco agent resume ${name}\`.`;
  const guidance: Partial<Record<AgentRow['state'], string>> = {
    pending: 'It starts when it has a place.',
    waiting: 'Answer it: `caco choices list`.',
    stale: `See \`caco agent diagnose ${name}\`.`,
    retrying: `Wait, or run \`caco agent resume ${name}\`.`,
    failed: `See \`caco agent logs ${name}\`. ${resume}`,
    paused: resume,
    stopped: resume,
  };
  const next = guidance[state];
  return next !== undefined && [`${name} is ${state}: ${reason}`, next];
}
