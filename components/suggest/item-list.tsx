import {Text} from 'ink';
import SelectInput from 'ink-select-input';
import {useMemo} from 'react';
import {useStore} from 'zustand';
import type {Suggestion} from '../../daemon-client/records/suggestion.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {wheelLines, type Mouse} from '../../hooks/input/input.ts';
import {valueOf} from '../../hooks/input/text-field.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {fit, restyle, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {filterStore} from '../../hooks/stores/filter.ts';
import {themeStore, useTheme} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {itemLook} from '../../hooks/suggest/look.ts';
import {moveInSuggestions, suggestStore} from '../../hooks/suggest/store.ts';
import {titleBar} from '../kit/bar.ts';
import {Region} from '../kit/region.tsx';
import {scrolledTo} from '../kit/table.ts';

export const listTitle = titleBar([suggestStore, filterStore, uiStore], (theme) => {
  const filter = valueOf(filterStore.getState().suggest);
  const {items, uuid} = suggestStore.getState();
  const position = items.length > 1 ? `${items.findIndex((item) => item.uuid === uuid) + 1} of ${items.length}` : '';
  return {
    name: toRow(span('Suggest', theme.strong), span(filter && ` /${filter}`, theme.warning)),
    aside: toRow(span(position, theme.muted)),
    isFocused: uiStore.getState().focus !== 'run',
  };
});

let top = 0;

export function ItemList({width, height}: {width: number; height: number}) {
  const items = useStore(suggestStore, (state) => state.items);
  const uuid = useStore(suggestStore, (state) => state.uuid);
  const index = items.findIndex((item) => item.uuid === uuid);
  top = scrolledTo(top, [index, index], items.length, height);
  const choices = items.slice(top, top + height).map((item) => ({label: item.uuid, value: item.uuid, width}));
  return (
    <>
      {/* The input router moves the selection, so that keys typed ahead count and no digit chooses anything. */}
      <SelectInput
        key={`${choices.map(({value}) => value).join()} ${index}`}
        items={choices}
        initialIndex={index - top}
        isFocused={false}
        indicatorComponent={Indicator}
        itemComponent={Item}
      />
      <Region source={rest} flexGrow={1} />
    </>
  );
}

function Indicator({isSelected}: {isSelected?: boolean}) {
  const theme = useTheme();
  return <Text {...(isSelected && {...theme.accent, ...theme.tints?.selected})}>{isSelected ? '▌' : ' '}</Text>;
}

function Item({label: uuid, isSelected, width = 0}: {label: string; isSelected?: boolean; width?: number}) {
  const source = useMemo(
    (): Source => ({
      watches: [suggestStore, themeStore],
      paint(size) {
        const theme = themeStore.getState();
        const item = suggestStore.getState().items.find((candidate) => candidate.uuid === uuid);
        const row = item ? itemRow(item, size.width, theme) : [];
        return {rows: [isSelected ? restyle(row, theme.tints?.selected ?? theme.strong) : row]};
      },
      onMouse: (mouse) => point(mouse, uuid),
    }),
    [uuid, isSelected],
  );
  return <Region source={source} width={width - 1} height={1} />;
}

const rest: Source = {watches: [], paint: () => ({rows: []}), onMouse: (mouse) => point(mouse)};

/** A click only selects. */
function point(mouse: Mouse, uuid?: string): void {
  if (uiStore.getState().focus === 'reader') return;
  if (mouse.action === 'press' && uuid) {
    uiStore.setState({focus: 'list'});
    suggestStore.setState({uuid});
  }
  if (wheelLines(mouse) !== 0 && uiStore.getState().focus !== 'run') moveInSuggestions(Math.sign(wheelLines(mouse)));
}

function itemRow(item: Suggestion, width: number, theme: Theme): Row {
  const {glyph, word, tone} = itemLook(item, suggestStore.getState().starting);
  const state = toRow(span(` ${word} `, theme[tone]));
  const name = span(oneLine(item.name.slice(0, 2 * width)), item.dismissed ? theme.muted : undefined);
  return [...fit(toRow(span(`${glyph} `, theme[tone]), name), width - state.length), ...state];
}
