import {replayKeys} from '../history/replay.ts';
import {LEAVE_KEYS} from '../input/input.ts';
import {fit, span, toRow, wrap, type Row} from '../screen/cells.ts';
import {documentOf, type Content} from '../viewer/document.ts';
import {readerKeys} from '../viewer/reader.ts';
import type {ActionGroup} from './action.ts';
import type {Keymap} from './keymap.ts';

const KEYS_WIDTH = 17;
const COLUMN_WIDTH = 60;
const GUTTER = 2;
export const HELP_WIDTH = 2 * COLUMN_WIDTH + 4;

export interface KeyGroup {
  title: string;
  entries: {id?: string; keys: readonly string[]; summary: string}[];
}

/** Every key, for the help and the docs. */
export function keyGroups(groups: readonly ActionGroup[], {keysOf}: Keymap, {hasReplays = true} = {}): KeyGroup[] {
  return [
    ...groups.map(({title, actions}) => ({
      title,
      entries: actions.map((action) => ({id: action.id, keys: keysOf.get(action) ?? [], summary: action.summary})),
    })),
    {title: 'In a pane', entries: [{keys: LEAVE_KEYS, summary: "Leave it; every other key is the program's"}]},
    {title: 'In scrollback', entries: readerKeys},
    ...(hasReplays ? [{title: 'In a replay', entries: replayKeys}] : []),
  ];
}

export function helpContent(groups: readonly KeyGroup[]): Content {
  return (width, theme) => {
    const isWide = width >= 2 * COLUMN_WIDTH;
    const room = (isWide ? COLUMN_WIDTH - GUTTER : width) - KEYS_WIDTH;
    const blocks = groups.map(({title, entries}): Row[] => [
      toRow(span(title, theme.strong)),
      ...entries
        .filter(({keys}) => keys.length > 0)
        .flatMap(({keys, summary}) =>
          wrap(toRow(span(summary)), room, {atWords: true}).map((words, line) => [
            ...fit(toRow(span(line === 0 ? keys.slice(0, 2).join(' ') : '', theme.accent)), KEYS_WIDTH),
            ...words,
          ]),
        ),
      [],
    ]);
    if (!isWide) return documentOf(blocks.flat().slice(0, -1));

    const [left, right]: [Row[], Row[]] = [[], []];
    for (const block of blocks) (left.length <= right.length ? left : right).push(...block);
    const length = Math.max(left.length, right.length) - 1;
    return documentOf(Array.from({length}, (_, y) => [...fit(left[y] ?? [], COLUMN_WIDTH), ...(right[y] ?? [])]));
  };
}
