import type {Output} from '../../../daemon-client/catalog/index.ts';
import {count} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {facts} from './table.ts';

export const teamPrinters: Printers = {
  'team.init'({project, file, added, kept, next, preset}) {
    if (file === null) return preset.trimEnd();
    const amount = (prefix: string) => added.filter((path) => path.startsWith(prefix)).length;
    const what = `${count(amount('board.queues.'), 'queue')} and ${count(amount('roles.'), 'role')}`;
    return [
      added.length > 0
        ? `Wrote ${what} of ${project} to ${file}`
        : `${project} has the whole team. Nothing was written.`,
      ...(added.length > 0 && kept.length > 0 ? [`Already there, and left as they are: ${kept.join(', ')}`] : []),
      ...next,
    ].join('\n');
  },

  launch({roles, file, added}) {
    if (file === null) return launchedRoles(roles);
    const outcome = added.length > 0 ? `Added ${count(added.length, 'task')} to ${file}` : `${file} has every task`;
    return `${outcome}\nIn VS Code, choose Terminal > Run Task, and type Caco.`;
  },
};

export function launchedRoles(roles: Output<'launch'>['roles']): string {
  const entries = roles.map(({name, lifecycle, reason, problem}): [string, string] => [
    `${problem === null ? '✓' : '✗'} ${name}`,
    `${lifecycle}: ${problem ?? reason}`,
  ]);
  return facts(Object.fromEntries(entries));
}
