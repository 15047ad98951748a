import type {Output} from '../../daemon-client/catalog/index.ts';
import {MODE_MEANINGS} from '../../daemon-client/landing-text.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {count, oneLine} from '../../daemon-client/text.ts';
import type {Content} from '../viewer/document.ts';
import {factsContent, type Panel} from '../viewer/facts-document.ts';

type Plan = Output<'landing.plan'>;

/** What landing an agent would do, or the rest of a sentence that says why it cannot be landed. */
export type Prospect = {agent: Agent} & ({plan: Plan; why?: undefined} | {plan?: undefined; why: string});

const FILES_NAMED = 30;

export function planContent(prospects: readonly Prospect[]): Content {
  return factsContent(
    prospects.map(({agent, plan, why}): Panel => {
      if (!plan) return {heading: agent.name, facts: {'left out': `It ${why}`}};
      return {heading: `${agent.name} → ${plan.target} of ${agent.project}`, facts: factsOf(agent, plan)};
    }),
  );
}

function factsOf({landing, conflicts, comments, activity, project}: Agent, plan: Plan): Panel['facts'] {
  const {mode, changes, uncommitted, checks, needs_trust: needsTrust} = plan;
  return {
    mode: `${mode}: ${MODE_MEANINGS[mode]}`,
    changes: changes.files ? `${count(changes.files, 'file')}, +${changes.added} -${changes.removed}` : 'none',
    uncommitted: named(uncommitted),
    checks: checks.map(({name, command}) => `${name}: ${command}`).join('\n') || 'none',
    trust: needsTrust
      ? `${project} is not trusted yet. Trust lets the commands in its own files run as you, now and later.`
      : null,
    approval: landing?.status === 'awaiting_approval' ? 'The agent has asked to land, and this approves it.' : null,
    conflicts: conflicts.map(({name, files}) => `⚠ ${name}: ${named(files)}`).join('\n'),
    comments: comments > 0 ? `${comments} not sent` : null,
    activity: activity === 'working' ? 'The agent is still working.' : null,
  };
}

function named(files: readonly string[]): string {
  const more = files.length > FILES_NAMED ? ` and ${files.length - FILES_NAMED} more` : '';
  return files.slice(0, FILES_NAMED).map(oneLine).join(', ') + more;
}
