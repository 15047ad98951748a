import type {CommandLine} from '../../../../daemon-client/catalog/read-arguments.ts';
import type {Agent} from '../../../../daemon-client/records/agent.ts';
import {count} from '../../../../daemon-client/text.ts';
import {matchAgents} from '../../agents/matching.ts';
import type {Below} from '../below.ts';
import {cacoCommandsIn} from './catalog-check.ts';

type Needs = Pick<Below, 'agents' | 'directory' | 'choices' | 'landings'>;

type Look = Pick<Agent, 'state' | 'activity' | 'diagnosis' | 'run_id' | 'changes'>;

/** The agent that an item is about, as it was when the item was made. */
export interface Subject {
  /** Null if the name meant no agent, or several. */
  id: string | null;
  look?: Look;
  /** What the command calls it, unless it names one of its choices or landings. */
  named?: {agent: string; project: string | undefined};
  choice?: string;
}

/** `seen` has the agents as the model saw them, since they may change while it thinks. */
export function subjectOf(command: string, seen: readonly Agent[], needs: Needs): Subject | undefined {
  const found = cacoCommandsIn(command)
    .map((line) => namedBy(line, needs))
    .find(Boolean);
  if (!found?.id) return found;
  const {state, activity, diagnosis, run_id, changes} =
    seen.find(({id}) => id === found.id) ?? needs.directory.describe(found.id);
  return {...found, look: {state, activity, diagnosis, run_id, changes}};
}

/** How things no longer are as the item supposes. */
export function changeSince({id, look, named, choice}: Subject, needs: Needs): string | undefined {
  const meant = named ? agentNamed(named, needs) : id;
  if (named && meant === null) return `No one agent is called ${named.agent}`;
  if (named && meant !== id) return `${named.agent} now means another agent`;
  if (!id || !look) return undefined;

  const now = needs.directory.describe(id);
  const isAsked = choice === undefined || needs.choices.open().some((open) => open.id === choice);
  const change = isAsked ? difference(look, now) : 'no longer asks this';
  return change && `${now.name} ${change}`;
}

function namedBy({input}: CommandLine, needs: Needs): Subject | undefined {
  const {agent, project, choice, landing} = input as Partial<Record<string, string>>;
  if (choice !== undefined) {
    const asked = needs.choices.openAndRecent().find(({id}) => id.startsWith(choice));
    return asked && {id: asked.agent_id, choice: asked.id};
  }
  const [queued] = landing === undefined ? [] : needs.landings.where('id = ?', landing);
  if (queued) return {id: queued.agent_id};

  const name = agent ?? landing;
  // A script may give the name in a variable.
  if (name === undefined || /[$`]/.test(name)) return undefined;
  const named = {agent: name, project};
  return {id: agentNamed(named, needs), named};
}

function agentNamed({agent, project}: NonNullable<Subject['named']>, {agents}: Needs): string | null {
  const [exact] = agents.where('id = ?', agent);
  if (exact) return exact.id;
  const among = agents.all().filter((each) => each.project === (project ?? each.project));
  const [match, other] = matchAgents(among, agent);
  return match && !other ? match.id : null;
}

function difference(then: Look, now: Agent): string | undefined {
  if (then.state !== now.state) return `was ${then.state}, and is now ${now.state}`;
  if (then.run_id !== now.run_id) return 'has been started again';
  if (then.diagnosis !== now.diagnosis) return `was ${then.diagnosis}, and is now ${now.diagnosis}`;
  if (then.activity !== now.activity) return `was ${then.activity}, and is now ${now.activity}`;
  const [before, after] = [workText(then), workText(now)];
  return before === after ? undefined : `had ${before} to land, and now has ${after}`;
}

export function workText({changes}: Pick<Agent, 'changes'>): string {
  return changes?.files ? `${count(changes.files, 'file')} (+${changes.added} -${changes.removed})` : 'nothing';
}
