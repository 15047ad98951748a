import {age, oneLine} from '../../daemon-client/text.ts';
import {actionById, keyText, perform} from '../../hooks/actions/index.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {paragraph, span, toRow} from '../../hooks/screen/cells.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {lookOf} from '../../hooks/suggest/look.ts';
import {outputStore} from '../../hooks/suggest/output.ts';
import {chosen, isRunning, suggestStore} from '../../hooks/suggest/store.ts';
import {runPaneStore} from '../../hooks/suggest/typing.ts';
import {outputViewer} from '../../hooks/viewer/viewer.ts';
import {titleBar} from '../kit/bar.ts';
import {viewerSource} from '../kit/viewer-source.ts';

export const outputTitle = titleBar([outputStore, outputViewer.store, uiStore, clockStore], (theme) => {
  const {run} = outputStore.getState();
  const isFocused = uiStore.getState().focus === 'run';
  if (!run) return {name: toRow(span('Output', theme.strong)), isFocused};

  const {glyph, word, tone} = lookOf(run.status);
  const now = Date.now();
  const when = run.ended_at ? `${age(run.ended_at, now)} ago` : `for ${age(run.started_at, now)}`;
  const why = run.status === 'failed' || run.status === 'interrupted' ? `: ${oneLine(run.reason)}` : '';
  const name = toRow(
    span(run.number > 1 ? `Output of run ${run.number} ` : 'Output ', theme.strong),
    span(`${glyph} ${word}`, theme[tone]),
    span(` ${when}${why}`, theme.muted),
  );
  const {top} = outputViewer;
  const above = top > 0 ? span(`↑ ${top} more: ${keyText('scrollback')} reads`, theme.muted) : span('');
  const advice = run.ended_at ? above : span(`${keyText('run_suggestion')} types into it`, theme.accent);
  const place = outputViewer.store.getState().top === 'end' ? advice : span('scrolled', theme.warning);
  return {name, aside: toRow(isFocused ? span(run.ended_at ? '' : 'typing', theme.accent) : place), isFocused};
});

const log = viewerSource(outputViewer, () => {
  const item = chosen()?.item;
  if (item && isRunning(item) && uiStore.getState().focus === 'list') perform(actionById('run_suggestion'));
});

/** The run's own terminal while it is typed into, and otherwise what it has printed. */
export const outputBody: Source = {
  ...log,
  watches: [...log.watches, runPaneStore, suggestStore],
  paint(size) {
    const session = runPaneStore.getState().pane?.session;
    if (session?.ready) return session.ready.picture(size);
    const item = chosen()?.item;
    if (item?.run_count && !session?.problem) return log.paint(size);

    const isStarting = item && item.uuid === suggestStore.getState().starting;
    const text = session?.problem ?? (isStarting ? 'Starting…' : 'This has not run. Its output would show here.');
    return {rows: paragraph(text, size.width, themeStore.getState().muted)};
  },
};
