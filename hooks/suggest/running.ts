import {whyNotRunnable} from '../../daemon-client/suggestion-text.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {openMenu} from '../dialogs/menu.ts';
import {sheetViewer} from '../dialogs/sheet.ts';
import {paragraph} from '../screen/cells.ts';
import {notify} from '../stores/notice.ts';
import {agentEnvironment} from '../stores/spawn-options.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isAtRest, uiStore} from '../stores/ui.ts';
import {documentOf} from '../viewer/document.ts';
import {commandRows} from './command-rows.ts';
import {isCommandInView, placeOf} from './detail.ts';
import {suggestLayout} from './layout.ts';
import {acceptOrderFor} from './sight.ts';
import {addressOf, chosen, isRunning, reread, suggestStore, type Chosen} from './store.ts';
import {typeInto} from './typing.ts';

/** Nothing runs unseen. */
export function runIfSeen(target: Chosen): Promise<void> {
  return runOrAsk(target, acceptOrderFor(target.item.uuid) ? [] : ['It has only just come up.']);
}

/** For the item under the cursor. `doubts` are reasons to ask that go unsaid beside a better one. */
export async function runOrAsk(target: Chosen, doubts: readonly string[] = []): Promise<void> {
  const why = whyNotRunnable(target.item);
  if (why) return notify(`It cannot run: ${why}`, 'warning');
  const concerns = [
    ...concernsOf(target),
    ...(isCommandInView() ? [] : ['Not all of the command was in view.']),
    ...(suggestStore.getState().asking ? ['It is from the earlier set, and a new one is on its way.'] : []),
  ];
  if (concerns.length + doubts.length > 0) return askToRun(target, concerns.length > 0 ? concerns : doubts);

  await whileStarting(target, async () => {
    // Its agent may have changed since the last read.
    const set = await reread(target.set, surroundings.daemon);
    const fresh = {set, item: set.suggestions.find(({uuid}) => uuid === target.item.uuid) ?? target.item};
    const news = concernsOf(fresh);
    if (news.length === 0) await start(fresh);
    else if (isStillAt(fresh)) askToRun(fresh, news);
    else notify(`${oneLine(fresh.item.name)} did not run. ${news.join(' ')}`, 'warning');
  });
}

/** Whether the operator has stayed with an item while the daemon answered. */
export function isStillAt({item}: Chosen): boolean {
  return uiStore.getState().view === 'suggest' && isAtRest() && chosen()?.item.uuid === item.uuid;
}

export function askToCancel(target: Chosen): void {
  async function cancel(): Promise<void> {
    await surroundings.daemon.call('suggest.cancel', addressOf(target));
    await reread(target.set);
  }
  // The usual "Cancel" could mean either answer here.
  openMenu({
    title: `End the run of “${oneLine(target.item.name)}”?`,
    lines: ['All its processes end. What it has done stays done.'],
    isDangerous: true,
    items: [
      {label: 'Let it run', key: 'n'},
      {label: 'End it', key: 'y', run: cancel},
    ],
  });
}

function concernsOf({item: {caution, changed}}: Chosen): string[] {
  return [...(changed ? [`Changed: ${changed}`] : []), ...(caution ? [caution] : [])];
}

function askToRun(target: Chosen, concerns: readonly string[]): void {
  // Until the dialog has been painted, none of its text counts as read.
  sheetViewer.size = {...sheetViewer.size, height: 0};
  openMenu({
    title: `Run “${oneLine(target.item.name)}”?`,
    content: (width, theme) =>
      documentOf([
        ...concerns.flatMap((concern) => paragraph(`⚠ ${concern}`, width, theme.warning)),
        [],
        ...commandRows(target.item.command, width, theme),
        ...paragraph(placeOf(target), width, theme.muted),
      ]),
    isDangerous: true,
    items: [
      {label: 'Cancel', key: 'n'},
      {label: 'Run it', key: 'y', needsReading: true, run: () => whileStarting(target, () => start(target))},
    ],
  });
}

async function whileStarting({item}: Chosen, work: () => Promise<void>): Promise<void> {
  suggestStore.setState({starting: item.uuid});
  try {
    await work();
  } finally {
    if (suggestStore.getState().starting === item.uuid) suggestStore.setState({starting: undefined});
  }
}

async function start(target: Chosen): Promise<void> {
  const {width, height} = suggestLayout().output;
  const size = {columns: Math.max(20, Math.min(1000, width)), rows: Math.max(3, Math.min(500, height))};
  await surroundings.daemon.call('suggest.run', {...addressOf(target), ...size, environment: agentEnvironment()});
  suggestStore.setState(({ran}) => ({ran: [...ran.filter(({item}) => item.uuid !== target.item.uuid), target]}));
  await reread(target.set);
  if (target.item.asks && isStillAt(target) && isRunning((chosen() ?? target).item)) typeInto(target);
}
