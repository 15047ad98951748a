import type {Size} from '../screen/area.ts';
import type {Ui} from './ui.ts';

const NARROWEST_SIDE_BY_SIDE = 120;
const BORDERS = 2;
const HEADER_AND_FOOTER = 2;

export const SMALLEST_SCREEN: Size = {width: 40, height: 16};

export function isTooSmall({width, height}: Size): boolean {
  return width < SMALLEST_SCREEN.width || height < SMALLEST_SCREEN.height;
}

export interface Layout {
  isStacked: boolean;
  /** The list's width beside the detail, or its height above it. It is 0 while a stacked detail has the focus. */
  listExtent: number;
  feedLines: number;
  statusLines: number;
  pane: Size;
}

/** It depends on nothing in the fleet, since each change of the pane's size makes its agent redraw. */
export function layoutOf({size: {width, height}, focus, attached}: Pick<Ui, 'size' | 'focus' | 'attached'>): Layout {
  const isStacked = width < NARROWEST_SIDE_BY_SIDE;
  if (attached) return {isStacked, listExtent: 0, feedLines: 0, statusLines: 1, pane: {width, height: height - 1}};

  const feedLines = height < 30 ? 1 : 3;
  const statusLines = height < 30 ? 1 : 3;
  const body = height - HEADER_AND_FOOTER - feedLines;
  const pane = {width: width - BORDERS, height: body - BORDERS - statusLines};
  let listExtent: number;
  if (isStacked) {
    listExtent = focus === 'list' || focus === 'filter' ? Math.round(body * 0.42) : 0;
    pane.height -= listExtent;
  } else {
    listExtent = Math.min(64, Math.max(48, Math.round(width * 0.3)));
    pane.width -= listExtent;
  }
  return {
    isStacked,
    listExtent,
    feedLines,
    statusLines,
    pane: {width: Math.max(10, pane.width), height: Math.max(3, pane.height)},
  };
}
