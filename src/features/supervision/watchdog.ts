import {join} from 'node:path';
import {readdirSync} from 'node:fs';
import type {Finding, Incident} from '../../../daemon-client/records/health.ts';
import type {Persistent} from '../../../daemon-client/records/persistent.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import {age, clockTime} from '../../../daemon-client/text.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import {lookUp} from '../../platform/files/look-up.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {ChoiceRow} from '../messages/choices.ts';
import type {MessageRow} from '../messages/mailbox.ts';

const LONGEST_INTENT_MS = 5 * 60_000;

export interface Fleet {
  agents: readonly AgentRow[];
  choices: readonly ChoiceRow[];
  /** Those that are sent, and have no last receipt. */
  messagesUnderWay: readonly MessageRow[];
  incidents: readonly Incident[];
  declarations: readonly Persistent[];
  missingProjects: readonly {id: string; remote: string}[];
  /** Each checkout on the disk. */
  checkouts: readonly {agentId: string; folder: string}[];
  wasDeleted: (checkoutId: string) => boolean;
}

/** Whatever is dead, stuck or left over. */
export function findings(fleet: Fleet, now: number): Finding[] {
  const {agents, choices, messagesUnderWay, incidents, declarations, checkouts} = fleet;
  const known = new Set(agents.map(({id}) => id));
  const ofAgent = (agent: AgentRow) => {
    const own = <Item extends {agent_id: string}>(items: readonly Item[]) =>
      items.filter((item) => item.agent_id === agent.id);
    return [
      ...inState(agent),
      ...withoutCheckout(agent, fleet),
      ...atDialog(own(choices), now),
      ...unfinished(agent, own(messagesUnderWay), now),
    ].map(([kind, text, guidance]): Finding => ({kind, agent_id: agent.id, text: `${agent.name} ${text}`, guidance}));
  };
  return [
    ...agents.flatMap(ofAgent),
    ...incidents.map(({provider, next_at: at}) => ({
      kind: 'backoff',
      agent_id: null,
      text: `${provider} is rate limited; the next agent tries it from ${clockTime(at)}`,
      guidance: 'Wait, or nudge one of its agents to try now.',
    })),
    ...fleet.missingProjects.map(({id, remote}) => ({
      kind: 'repository_missing',
      agent_id: null,
      text: `the repository of ${id}, ${remote}, is gone`,
      guidance: `If it was moved, run \`caco project move ${id} PATH\`.`,
    })),
    ...declarations
      .filter(({problem}) => problem !== null)
      .map(({name, agent_id, problem}) => ({
        kind: 'persistent_refused',
        agent_id,
        text: `${name} cannot start: ${problem}`,
        guidance: 'Correct its declaration in config.yaml.',
      })),
    ...checkouts
      .filter(({agentId}) => !known.has(agentId))
      .map(({folder}) => ({
        kind: 'orphan_checkout',
        agent_id: null,
        text: `${folder} belongs to no agent`,
        guidance: 'Take any work from it, then delete it.',
      })),
  ];
}

export function checkoutsOnDisk(stateFolder: string): Fleet['checkouts'] {
  const namesIn = (folder: string) => (lookUp(folder)?.isDirectory() ? readdirSync(folder) : []);
  const root = join(stateFolder, 'agents');
  return namesIn(root)
    .flatMap((project) =>
      namesIn(join(root, project)).map((agentId) => ({agentId, folder: join(root, project, agentId, 'checkout')})),
    )
    .filter(({folder}) => lookUp(folder)?.isDirectory());
}

type Remark = [kind: string, text: string, guidance: string];

function inState({id, state, reason, diagnosis, driver}: AgentRow): Remark[] {
  const look = `See \`caco agent diagnose ${id}\`.`;
  if (state === 'failed')
    return [['dead_process', `has failed: ${reason}`, `Resume or discard it. See \`caco agent logs ${id}\`.`]];
  if (state === 'retrying')
    return [
      [
        'backoff',
        `${driver ? 'is in backoff' : 'has crashed'}: ${reason}`,
        `Wait, or run \`caco agent resume ${id}\`.`,
      ],
    ];
  if (state === 'stale')
    return [[diagnosis === 'child_zombie' ? 'dead_process' : 'no_progress', `is stale: ${reason}`, look]];
  return [];
}

function withoutCheckout({id, state, checkout_id: checkout}: AgentRow, {wasDeleted}: Fleet): Remark[] {
  if (hasEnded(state) || !wasDeleted(checkout)) return [];
  const guidance = `Stop it. \`caco agent restore ${id}\` then rebuilds the checkout from its last checkpoint.`;
  return [['checkout_deleted', 'has lost its checkout', guidance]];
}

function atDialog(choices: readonly ChoiceRow[], now: number): Remark[] {
  return choices
    .filter(({kind}) => kind === 'login' || kind === 'trust')
    .map(({kind, created_at: since}) => [
      'stuck_on_prompt',
      `has been at a ${kind} prompt for ${age(since, now)}`,
      'See `caco choices list`.',
    ]);
}

function unfinished(agent: AgentRow, messages: readonly MessageRow[], now: number): Remark[] {
  const intents: [string, string | null][] = [
    [`its ${agent.intent}`, agent.intent && agent.intent_since],
    ['its start', agent.state === 'starting' ? agent.state_since : null],
    ...messages.map(({id, sent_at: at}): [string, string | null] => [`the delivery of message ${id}`, at]),
  ];
  return intents.flatMap(([what, since]): Remark[] =>
    since !== null && now - Date.parse(since) > LONGEST_INTENT_MS
      ? [
          [
            'unfinished_intent',
            `has waited ${age(since, now)} for ${what} to finish`,
            'See its logs, and the daemon log.',
          ],
        ]
      : [],
  );
}

/** Settings that are written down, and are not in force. */
export function configFindings({error, current}: LiveConfig, projects: readonly string[]): Finding[] {
  const finding = (kind: string, text: string, guidance: string) => ({kind, agent_id: null, text, guidance});
  // Before the first project there is nothing that a name could have missed.
  const strays = projects.length > 0 ? current.projects.filter(({name}) => !projects.includes(name)) : [];
  return [
    ...(error ? [finding('config_invalid', error, 'Correct it. Until then, the last good config holds.')] : []),
    ...strays.map(({name}) =>
      finding(
        'unknown_project',
        `config.yaml has settings for ${name}, and no project has that name`,
        `The projects are ${projects.join(', ')}. Correct the name, or add it with \`caco project add\`.`,
      ),
    ),
  ];
}
