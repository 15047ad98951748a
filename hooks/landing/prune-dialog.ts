import type {Output} from '../../daemon-client/catalog/index.ts';
import {sizeText} from '../../daemon-client/landing-text.ts';
import {count} from '../../daemon-client/text.ts';
import {confirm, whileWaiting} from '../dialogs/menu.ts';
import {openSheet} from '../dialogs/sheet.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import type {Content} from '../viewer/document.ts';
import {factsContent} from '../viewer/facts-document.ts';

type Report = Output<'prune.run'>;

export function askToPrune(): Promise<void> {
  return whileWaiting('Prune', surroundings.daemon.call('prune.run', {dry_run: true}), (report) => {
    const {sizes, kept, freed_bytes: bytes} = report;
    if (sizes.length + kept.length === 0) return notify('There is nothing to prune');
    if (sizes.length === 0) return openSheet('There is nothing to prune', contentOf(report));
    const title = `Delete ${count(sizes.length, 'checkout')}, and free ${sizeText(bytes)}?`;
    confirm(title, contentOf(report), {label: 'Prune', run: () => prune(report.removed)});
  });
}

/** Another agent may have landed since the list was shown. */
async function prune(only: string[]): Promise<void> {
  notify('Pruning…');
  const {removed, freed_bytes: bytes} = await surroundings.daemon.call('prune.run', {only});
  notify(`Deleted ${count(removed.length, 'checkout')}, and freed ${sizeText(bytes)}`);
}

function contentOf({sizes, kept}: Report): Content {
  const panels = [
    {heading: 'To delete', facts: sizes.map(({bytes, name}) => [sizeText(bytes), name] as const)},
    {heading: 'To keep', facts: kept.map(({bytes, name, reason}) => [sizeText(bytes), `${name}: ${reason}`] as const)},
  ];
  return factsContent(panels.filter(({facts}) => facts.length > 0));
}
