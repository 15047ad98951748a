import {mkdirSync} from 'node:fs';
import {delimiter, join} from 'node:path';
import type {HookEvent} from '../../../../../daemon-client/catalog/upkeep.ts';
import {shortRoute} from '../../../../../daemon-client/locations.ts';
import {count} from '../../../../../daemon-client/text.ts';
import type {HookAction} from '../../../../platform/config/hooks-schema.ts';
import {boundedRun} from '../../../../platform/process/bounded-run.ts';
import {speech} from '../../../../platform/process/desktop.ts';
import type {AgentTable} from '../../../agents/agent-table.ts';
import type {ProjectRow} from '../../../checkouts/projects.ts';
import type {Mailbox} from '../../../messages/mailbox.ts';
import {isBeyondReach} from '../../../messages/readiness.ts';

const DEFAULT_SECONDS = 60;

export interface Firing {
  project: ProjectRow;
  event: HookEvent;
  action: HookAction;
}

/** Posts the message of a `notify_agent` or a `broadcast`. Returns what it did, and throws if it cannot. */
export function post(firing: Firing, agents: AgentTable, mailbox: Mailbox): string {
  const {project, event, action} = firing;
  const letter = {kind: 'hook', sender: `the ${event.event} hook`, body: textOf(firing)} as const;
  const everyone = agents.where('project = ?', project.id);
  const live = everyone.filter((agent) => !isBeyondReach(agent));
  if (action.agent === undefined) {
    const withRoom = live.filter(({id}) => !mailbox.isFull(id));
    for (const {id} of withRoom) mailbox.post(id, letter);
    const missed = live.length - withRoom.length;
    return `told ${count(withRoom.length, 'agent')}${missed > 0 ? `, but not ${missed} with a full queue` : ''}`;
  }

  // Only a whole name will do: a part of one could come to mean an agent that is started later.
  const wanted = action.agent;
  const isMeant = ({id, name}: {id: string; name: string}) => [id, name.toLowerCase()].includes(wanted.toLowerCase());
  const agent = live.find(({name}) => name === wanted) ?? live.find(isMeant) ?? everyone.findLast(isMeant);
  if (!agent) throw new Error(`${project.id} has no agent named ${wanted}`);
  if (isBeyondReach(agent)) throw new Error(`${agent.name} is ${agent.state}`);
  mailbox.post(agent.id, letter);
  return `told ${agent.name}`;
}

/** Runs the program of a `shell` or a `speak`. Resolves to what it did, and throws if it fails. */
export async function runProgram(firing: Firing, stateFolder: string): Promise<string> {
  const {project, action} = firing;
  const own = Object.entries(valuesOf(firing)).map(
    ([name, value]) => [`CACO_HOOK_${name.toUpperCase()}`, value] as const,
  );
  const variables = {
    ...Object.fromEntries(own),
    CACOPHONY_DIR: stateFolder,
    PATH: [join(shortRoute(stateFolder), 'bin'), process.env.PATH].filter(Boolean).join(delimiter),
  };
  const cwd = project.path ?? join(stateFolder, 'hooks', project.id);
  if (!project.path) mkdirSync(cwd, {recursive: true, mode: 0o700});
  const bounds = {cwd, variables, seconds: action.timeout ?? DEFAULT_SECONDS};

  if (action.command === undefined) await boundedRun(speech(textOf(firing), action.voice), bounds);
  else await boundedRun(['/bin/sh', '-c', action.command], bounds);
  return action.command === undefined ? 'spoke' : 'ran its command';
}

function valuesOf({project, event: {tag, ...rest}}: Firing): Record<string, string> {
  return {...rest, tag: tag ?? '', project: project.id};
}

/** One pass, so that a `$` in a tag's name stays as it is. */
function textOf(firing: Firing): string {
  const values = new Map(Object.entries(valuesOf(firing)));
  return (firing.action.message ?? firing.action.body ?? '').replace(
    /\$(?:\{(\w+)\}|(\w+))/g,
    (written, braced: string | undefined, bare: string) => values.get(braced ?? bare) ?? written,
  );
}
