import type {Output} from '../../daemon-client/catalog/index.ts';
import {friendsWithWork} from '../../daemon-client/checkout-text.ts';
import {MODE_MEANINGS} from '../../daemon-client/landing-text.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {count, oneLine} from '../../daemon-client/text.ts';
import type {Content} from '../viewer/document.ts';
import {factsContent, type Panel} from '../viewer/facts-document.ts';

interface Planned {
  agent: Agent;
  plan: Output<'landing.plan'>;
  /** The friend project whose clone would land, in place of the agent's own checkout. */
  friend: string | undefined;
  why?: undefined;
  /** Those that are to be discarded afterwards. */
  rivals?: readonly Agent[];
}

/** What landing an agent would do, or the rest of a sentence that says why it cannot be landed. */
export type Prospect = Planned | {agent: Agent; plan?: undefined; friend?: undefined; why: string};

const FILES_NAMED = 30;
const TRUST = 'The project is not trusted yet. Trust lets commands in its own files run as you, now and later.';

/** Agents that land in the same way share a panel. */
export function planContent(prospects: readonly Prospect[]): Content {
  const alike = new Map<string, [Planned, ...Planned[]]>();
  for (const planned of prospects.filter((prospect) => prospect.plan !== undefined)) {
    const {mode, target, checks} = planned.plan;
    const key = JSON.stringify([planned.friend ?? planned.agent.project, mode, target, checks]);
    alike.set(key, [...(alike.get(key) ?? []), planned]);
  }
  const leftOut = prospects.flatMap(({agent, why}) => (why ? [['', `${agent.name} ${why}`] as const] : []));
  return factsContent([
    ...[...alike.values()].map(panelOf),
    ...(leftOut.length > 0 ? [{heading: 'Left out', facts: leftOut}] : []),
  ]);
}

function panelOf(group: readonly [Planned, ...Planned[]]): Panel {
  const [{agent: first, plan: shared, friend}] = group;
  const each = (textOf: (planned: Planned) => string | false) =>
    group
      .filter(textOf)
      .map((planned) => (group.length > 1 ? `${planned.agent.name}: ${textOf(planned)}` : textOf(planned)))
      .join('\n');
  return {
    heading: `${group.length > 1 ? count(group.length, 'agent') : first.name} → ${shared.target} of ${friend ?? first.project}`,
    facts: {
      mode: `${shared.mode}: ${MODE_MEANINGS[shared.mode]}`,
      checks: shared.checks.map(({name, command}) => `${name}: ${command}`).join('\n') || 'none',
      trust: shared.needs_trust ? TRUST : null,
      warning: each(({plan}) => plan.warnings.map(oneLine).join('\n')),
      changes: each(({plan: {changes}}) => `${count(changes.files, 'file')}, +${changes.added} -${changes.removed}`),
      uncommitted: each(({plan}) => named(plan.uncommitted)),
      elsewhere: each((planned) => workElsewhere(planned).join('\n')),
      conflicts: each(
        ({agent}) => !friend && agent.conflicts.map(({name, files}) => `⚠ ${name} (${named(files)})`).join(', '),
      ),
      discards: each(({rivals}) => rivals?.map(({name}) => name).join(', ') ?? false),
      comments: each(({agent}) => agent.comments > 0 && `${agent.comments} not sent`),
      approval: each(
        ({agent}) => agent.landing?.status === 'awaiting_approval' && 'it asked to land; this approves it',
      ),
      activity: each(({agent}) => agent.activity === 'working' && 'still working'),
    },
  };
}

/** The work in the agent's other checkouts, which this landing would leave. */
export function workElsewhere({agent, friend}: Prospect): string[] {
  const own = friend && agent.changes?.files ? [{project: agent.project, files_changed: agent.changes.files}] : [];
  return [...own, ...friendsWithWork(agent).filter(({project}) => project !== friend)].map(
    ({project, files_changed: files}) => `${count(files, 'file')} in ${project}, to land before it ends`,
  );
}

function named(files: readonly string[]): string {
  const more = files.length > FILES_NAMED ? ` and ${files.length - FILES_NAMED} more` : '';
  return files.slice(0, FILES_NAMED).map(oneLine).join(', ') + more;
}
