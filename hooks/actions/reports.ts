import type {Output} from '../../daemon-client/catalog/index.ts';
import {NO_PERSISTENT_AGENTS, persistentStanding} from '../../daemon-client/persistent-text.ts';
import {costTables, unpricedNote} from '../../daemon-client/usage-text.ts';
import {whileWaiting} from '../dialogs/menu.ts';
import {openSheet} from '../dialogs/sheet.ts';
import {fit, paragraph, span, toRow, type Row} from '../screen/cells.ts';
import type {Theme} from '../screen/themes.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {documentOf} from '../viewer/document.ts';
import type {Action} from './action.ts';

const COST_DAYS = 30;
const NUMBER_WIDTH = 9;

function showCost(report: Output<'cost'>): void {
  if (report.agents.length === 0) return notify(`No agent has used a model in the last ${COST_DAYS} days`);
  openSheet(`Cost in the last ${COST_DAYS} days`, (width, theme) => {
    const tables = costTables(report).flatMap((table) => [[], ...tableRows(table, width, theme)]);
    return documentOf([
      ...tables.slice(1),
      ...unpricedNote(report.total).flatMap((note) => paragraph(`\n${note}`, width, theme.muted)),
    ]);
  });
}

function tableRows(table: readonly (readonly string[])[], width: number, theme: Theme): Row[] {
  const nameWidth = width - NUMBER_WIDTH * 5;
  return table.map(([name = '', ...numbers], index) => {
    const style = index === 0 ? theme.muted : undefined;
    return [
      ...fit(toRow(span(name, style)), nameWidth),
      ...numbers.flatMap((text) => fit(toRow(span(text, style)), NUMBER_WIDTH, 'right')),
    ];
  });
}

function showWatchdog(findings: Output<'watchdog'>): void {
  if (findings.length === 0) return notify('Nothing is dead, stuck or left over');
  openSheet('Watchdog', (width, theme) =>
    documentOf(
      findings.flatMap(({text, guidance}) => [
        ...paragraph(text, width),
        ...paragraph(`  ${guidance}`, width, theme.muted),
      ]),
    ),
  );
}

function showPersistent(declarations: Output<'persistent.list'>): void {
  if (declarations.length === 0) return notify(NO_PERSISTENT_AGENTS);
  openSheet('Persistent agents', (width, theme) =>
    documentOf(
      declarations.flatMap((declared) => [
        ...paragraph(`${declared.name} · restart: ${declared.restart}`, width),
        ...paragraph(`  ${persistentStanding(declared)}`, width, declared.problem ? theme.warning : theme.muted),
      ]),
    ),
  );
}

async function switchNodeHeartbeat(): Promise<void> {
  const {enabled} = await surroundings.daemon.call('heartbeat.status', {});
  await surroundings.daemon.call(enabled ? 'heartbeat.off' : 'heartbeat.on', {});
  notify(`The node's heartbeat is ${enabled ? 'off' : 'on'}`);
}

export const reportActions: Action[] = [
  {
    id: 'cost',
    keys: ['$'],
    summary: 'Show tokens and cost',
    run: () => whileWaiting('Cost', surroundings.daemon.call('cost', {days: COST_DAYS}), showCost),
  },
  {
    id: 'watchdog',
    keys: [],
    summary: 'Watchdog: what is dead, stuck or left over',
    run: () => whileWaiting('Watchdog', surroundings.daemon.call('watchdog', {}), showWatchdog),
  },
  {
    id: 'persistent',
    keys: [],
    summary: 'Persistent agents, and when each restarts',
    run: () => whileWaiting('Persistent agents', surroundings.daemon.call('persistent.list', {}), showPersistent),
  },
  {id: 'node_heartbeat', keys: [], summary: "Switch the whole node's heartbeat", run: switchNodeHeartbeat},
];
