import {contenderTable, fileTable, trialReasons, type Contender} from '../../../daemon-client/compare-text.ts';
import {oneLine} from '../../../daemon-client/text.ts';
import {outcome} from './landing.ts';
import type {Printers} from './result.ts';
import {table} from './table.ts';

export const comparePrinters: Printers = {
  'compare.start': (agents) =>
    [
      table(agents.map(({id, name, state}) => [id, name, state])),
      ...agents.flatMap(({name, warnings}) => warnings.map((warning) => `warning: ${name}: ${oneLine(warning)}`)),
      `\`caco compare show ${agents[0]?.id}\` sets them side by side.`,
    ].join('\n'),
  'compare.show': comparison,
  'compare.check': comparison,
  'compare.log': ({text}) => text.trimEnd() || 'No check has run on this work. `caco compare check` runs them.',
  'compare.land': outcome,
};

function comparison(contenders: readonly Contender[]): string {
  const files = fileTable(contenders);
  const reasons = trialReasons(contenders).map(oneLine).join('\n');
  return [table(contenderTable(contenders)), reasons, files.length > 1 && table(files)].filter(Boolean).join('\n\n');
}
