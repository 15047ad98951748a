import {entryNote, profileFacts, refreshText, sourceText} from '../../../daemon-client/profile-text.ts';
import type {ProfileEntry} from '../../../daemon-client/records/profile.ts';
import {count} from '../../../daemon-client/text.ts';
import {inBrief} from '../../platform/runtimes/reports.ts';
import type {Printers} from './result.ts';
import {facts, table} from './table.ts';

const LONGEST_DESCRIPTION = 70;

const warningLines = (warnings: readonly string[]) => warnings.map((warning) => `Warning: ${warning}`);

function row(entry: ProfileEntry): string[] {
  const note = entryNote({...entry, description: inBrief(entry.description, LONGEST_DESCRIPTION)});
  return [entry.name, entry.type ?? '', sourceText(entry), note];
}

export const profilePrinters: Printers = {
  'profile.list': (entries) => table([['NAME', 'TYPE', 'SOURCE', 'DESCRIPTION'], ...entries.map(row)]),
  'profile.show': (profile) => `${facts({name: profile.name, ...profileFacts(profile)})}\n\n${profile.prompt}`.trim(),
  'profile.validate': ({files, warnings}) =>
    [...warningLines(warnings), `Checked ${count(files.length, 'file')}, and found no error.`].join('\n'),
  'agent.refresh': (agent) => [`${agent.name} ${refreshText(agent)}.`, ...warningLines(agent.warnings)].join('\n'),
};
