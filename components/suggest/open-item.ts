import {oneLine} from '../../daemon-client/text.ts';
import {keyText} from '../../hooks/actions/index.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {needsScrolling} from '../../hooks/suggest/detail.ts';
import {notePainted} from '../../hooks/suggest/sight.ts';
import {chosen, suggestStore} from '../../hooks/suggest/store.ts';
import {suggestionViewer} from '../../hooks/viewer/viewer.ts';
import {titleBar} from '../kit/bar.ts';
import {viewerSource} from '../kit/viewer-source.ts';

export const itemTitle = titleBar([suggestStore], (theme) => ({
  name: toRow(span(oneLine(chosen()?.item.name ?? ''), theme.strong)),
  isFocused: false,
}));

const text = viewerSource(suggestionViewer);

/** What does not fit is counted on the last line. */
export const itemBody: Source = {
  ...text,
  paint({width, height}) {
    notePainted();
    const whole = text.paint({width, height});
    if (!needsScrolling(height) || height < 2) return whole;

    const {rows} = text.paint({width, height: height - 1});
    const {top} = suggestionViewer;
    const below = suggestionViewer.document.length - top - rows.length;
    const rest = below > 0 ? `↓ ${below} more: ${keyText('scroll_down')}` : `↑ ${top} more: ${keyText('scroll_up')}`;
    return {rows: [...rows, toRow(span(`${rest} scrolls`, themeStore.getState().accent))]};
  },
};
