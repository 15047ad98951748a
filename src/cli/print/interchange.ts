import type {Output} from '../../../daemon-client/catalog/index.ts';
import {count} from '../../../daemon-client/text.ts';
import {toJson} from './json.ts';
import type {Printers} from './result.ts';
import {warningLines} from './table.ts';

const RENAMES_SHOWN = 10;

export const interchangePrinters: Printers = {
  'bd.import': imported,
  'bd.export': (issues) => issues.map(toJson).join('\n'),
};

function imported(outcome: Output<'bd.import'>): string {
  const {project, format, dry_run: isDryRun, created, updated, unchanged, skipped, renamed, warnings} = outcome;
  const tally = `${count(created, 'new bead')}, ${updated} updated, ${unchanged} unchanged, ${skipped} skipped`;
  const more = renamed.length - RENAMES_SHOWN;
  return [
    `${isDryRun ? 'Would import' : 'Imported'} ${format} into ${project}: ${tally}`,
    ...renamed.slice(0, RENAMES_SHOWN).map(({from, to}) => `${from} is ${to} here, since another bead has that ID`),
    ...(more > 0 ? [`…and ${more} more like these, which --json lists`] : []),
    ...warningLines(warnings),
  ].join('\n');
}
