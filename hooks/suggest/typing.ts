import {createStore} from 'zustand/vanilla';
import {nameOf, type Typed} from '../input/input.ts';
import {PaneSession} from '../pane/pane-session.ts';
import {bytesOf, isLeaveKey} from '../pane/typing.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import {suggestLayout} from './layout.ts';
import {addressOf, chosen, isRunning, suggestStore, type Chosen} from './store.ts';

/** The terminal of the run that is being typed into. It is announced again with each change of its picture. */
export const runPaneStore = createStore<{pane: {uuid: string; session: PaneSession} | undefined}>(() => ({
  pane: undefined,
}));

export function typeInto(target: Chosen): void {
  uiStore.setState({focus: 'run'});
  const terminal = {
    locate: () => surroundings.reader.call('suggest.terminal', addressOf(target)),
    size: () => suggestLayout().output,
  };
  const session = new PaneSession(terminal, () => runPaneStore.setState({}));
  runPaneStore.setState({pane: {uuid: target.item.uuid, session}});
}

export function followRunPane(signal: AbortSignal): void {
  function letGoIfOver(): void {
    const {pane} = runPaneStore.getState();
    if (!pane) return;
    const item = chosen()?.item;
    if (!signal.aborted && uiStore.getState().focus === 'run' && item?.uuid === pane.uuid && isRunning(item)) return;
    pane.session.leave();
    runPaneStore.setState({pane: undefined});
  }
  for (const store of [uiStore, suggestStore]) store.subscribe(letGoIfOver);
  signal.addEventListener('abort', letGoIfOver);
}

export function pressInRun(input: Typed): void {
  const {pane} = runPaneStore.getState();
  if (isLeaveKey(input) || (!pane && ['esc', 'ctrl+c'].includes(nameOf(input)))) uiStore.setState({focus: 'list'});
  // The focus stays when a run ends, or the rest of an answer would be taken for the picker's keys.
  else if (!pane) notify('The run has ended. Esc leaves it.', 'warning');
  else pane.session.send(bytesOf(input));
}
