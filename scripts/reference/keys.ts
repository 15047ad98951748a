import {keyGroups, type KeyGroup} from '../../hooks/actions/help.ts';
import {actionGroups, keymapStore} from '../../hooks/actions/index.ts';
import {code, page, table} from './markdown.ts';

export function keysReference(): string {
  return page(
    '# Keys',
    '`?` shows these in the cockpit, and `:` finds any action by name. ' +
      'To give an action other keys, put its name under [`cockpit.keys`](config.md#the-cockpit).',
    ...keyGroups(actionGroups, keymapStore.getState()).flatMap(section),
  );
}

function section({title, entries}: KeyGroup): string[] {
  const headings = entries.some(({id}) => id) ? ['Keys', 'Action', 'Name'] : ['Keys', 'Action'];
  const rows = entries.map(({id, keys, summary}) => [
    keys.map(code).join(' ') || 'from `:` only',
    summary,
    ...(id ? [code(id)] : []),
  ]);
  return [`## ${title}`, table(headings, rows)];
}
