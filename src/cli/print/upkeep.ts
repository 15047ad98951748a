import type {Output} from '../../../daemon-client/catalog/index.ts';
import {sizeText} from '../../../daemon-client/landing-text.ts';
import {count, oneLine} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {table, warningLines} from './table.ts';

export const upkeepPrinters: Printers = {
  'agent.rebase': (outcome) =>
    [
      ...outcome.repairs.map((text) => `repair: ${text}`),
      ...warningLines(outcome.warnings),
      ...rebaseLines(outcome),
    ].join('\n'),
  'prune.run': pruneReport,
  'project.poll': (outcome) => [...warningLines(outcome.warnings), ...pollLines(outcome)].join('\n'),
};

function rebaseLines({status, target, head, files, agent_id: id, friend, checkout}: Output<'agent.rebase'>): string[] {
  const at = head.slice(0, 7);
  if (status === 'rebased') return [`Rebased onto ${target}, and now at ${at}.`];
  if (status === 'up_to_date') return [`Already up to date with ${target}.`];
  if (status === 'aborted') return [`The rebase is aborted, and the branch is back at ${at}.`];
  return [
    `The rebase onto ${target} stopped at conflicts in ${count(files.length, 'file')}:`,
    ...files.map((path) => `  ${oneLine(path)}`),
    `Resolve them in ${checkout},`,
    `then run \`caco agent rebase ${id}${friend ? ` --friend ${friend}` : ''} --continue\`. \`--abort\` puts the branch back.`,
  ];
}

function pruneReport({sizes, kept, freed_bytes: freed, dry_run: isDryRun, ...rest}: Output<'prune.run'>): string {
  const thing = rest.pi_package_cache ? 'copied package' : 'checkout';
  if (sizes.length + kept.length === 0) return `There is no ${thing} to prune.`;
  const rows = [
    ...sizes.map(({id, name, bytes}) => [id, name, sizeText(bytes), isDryRun ? 'would be removed' : 'removed']),
    ...kept.map(({id, name, bytes, reason}) => [id, name, sizeText(bytes), `kept: ${reason}`]),
  ];
  const removed = `${isDryRun ? 'Would remove' : 'Removed'} ${count(sizes.length, thing)} (${sizeText(freed)})`;
  return `${table([['ID', 'NAME', 'SIZE', 'OUTCOME'], ...rows])}\n\n${removed}, keeping ${kept.length}.`;
}

function pollLines({project, hooks, events}: Output<'project.poll'>): string[] {
  if (events.length === 0) return [hooks === 0 ? `${project} has no hooks in force.` : `Nothing is new in ${project}.`];
  return events.map(
    ({event, tag, branch, commit_sha: commit}) => `${event}: ${tag ?? branch} at ${commit.slice(0, 7)}`,
  );
}
