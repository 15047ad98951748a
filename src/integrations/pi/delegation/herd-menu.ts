import type {Agent} from '../../../../daemon-client/records/agent.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {count} from '../../../../daemon-client/text.ts';
import type {Context} from '../api.ts';
import type {Family} from './family.ts';
import type {PaneOpener} from './open-pane.ts';
import {ask, choose, read, type Item} from './panels.ts';
import {childRow} from './rows.ts';
import type {TaskCard} from './task-card.ts';

interface Entry extends Item {
  /** Resolves to whether the list is shown again. */
  pick?: () => Promise<boolean>;
}

interface Needs {
  family: Family;
  card: TaskCard;
  openPane: PaneOpener;
}

/** `/herdr`: the open children, the finished ones in an archive, and in a child the way back to its parent. */
export async function showHerd(context: Context, {family, card, openPane}: Needs): Promise<void> {
  const isOpen = ({state}: Agent) => !hasEnded(state);

  async function browse(title: string, entries: () => Entry[]): Promise<boolean> {
    for (let entry = await choose(context, title, entries); entry; entry = await choose(context, title, entries)) {
      if (!(await entry.pick?.())) return false;
    }
    return true;
  }

  const toPane = (id: string) => () => openPane(context, id).then(() => false);

  async function showReport({id, name}: Agent): Promise<boolean> {
    card.handled.add(id);
    await read(context, `Report of ${name}`, async () => {
      const {outcome, verdict, findings, question, result, task} = await family
        .client()
        .call('herd.report', {agent: id});
      const head = [`Outcome: ${outcome ?? 'none'}${verdict ? ` (${verdict})` : ''}`, ...findings, question ?? ''];
      return [head.join('\n').trim(), result?.trim() ?? 'It left no report.', `Task: ${task}`].join('\n\n');
    });
    return true;
  }

  const entryOf = (child: Agent): Entry => ({
    ...childRow(child),
    key: child.id,
    pick: isOpen(child) ? toPane(child.id) : () => showReport(child),
  });

  async function closeAll(): Promise<boolean> {
    if ((await ask(context, 'Close all subagents? Their work is kept.', ['No', 'Yes'])) !== 'Yes') return true;
    const closed = await family.client().call('herd.close', {all: true});
    for (const {id} of [...closed, ...family.children]) card.handled.add(id);
    await family.look(context);
    context.ui.notify(`Closed ${count(closed.length, 'subagent')}`, 'info');
    return false;
  }

  function mainList(): Entry[] {
    const {self, children} = family;
    if (self?.parent) return [{key: 'parent', text: '← Back to the main session', pick: toPane(self.parent)}];
    const [open, finished] = [children.filter(isOpen), children.filter((child) => !isOpen(child))];
    const archive = () => browse('Archive', () => finished.toReversed().map(entryOf));
    const entries = open.map(entryOf);
    if (finished.length > 0)
      entries.push({key: 'archive', text: `📁 Archive (${count(finished.length, 'task')})`, pick: archive});
    if (open.some(({delegation}) => delegation?.policy === 'herd')) {
      entries.push({key: 'close', text: '✕ Close all subagents', pick: closeAll});
    }
    return entries.length > 0 ? entries : [{key: 'none', text: 'No subagent has been started', tone: 'muted'}];
  }

  await browse('Subagents', mainList);
}
