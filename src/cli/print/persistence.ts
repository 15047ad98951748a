import {NO_PERSISTENT_AGENTS, persistentStanding} from '../../../daemon-client/persistent-text.ts';
import type {Printers} from './result.ts';
import {table} from './table.ts';

const indented = (commands: readonly string[]) => commands.map((command) => `  ${command}`).join('\n');

export const persistencePrinters: Printers = {
  'persistent.list'(declarations) {
    if (declarations.length === 0) return NO_PERSISTENT_AGENTS;
    const rows = declarations.map((declared) => [
      ...[declared.id, declared.name, declared.project ?? '', declared.restart, declared.agent_id ?? ''],
      persistentStanding(declared),
    ]);
    return table([['ID', 'NAME', 'PROJECT', 'RESTART', 'AGENT', 'STATE'], ...rows]);
  },
  'daemon.install': ({path, text, changed, commands}) =>
    changed ? `Wrote ${path}. To switch it on, run:\n${indented(commands)}` : text.trimEnd(),
  'daemon.uninstall': ({path, changed, commands}) =>
    changed ? `Removed ${path}. To stop the service now, run:\n${indented(commands)}` : `There is no ${path}.`,
};
