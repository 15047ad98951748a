import type {DOMElement} from 'ink';
import {createContext} from 'react';
import type {Mouse} from '../input/input.ts';
import type {Row} from './cells.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Picture {
  rows: readonly Row[];
  /** Where the terminal's own cursor is to show. */
  cursor?: Point | undefined;
}

export interface Watchable {
  subscribe(listener: () => void): () => void;
}

/** Something that is painted without Ink, whose frames are too slow for a live pane or a moving cursor. */
export interface Source {
  /** It is painted again when one of these changes, and after each Ink frame. */
  watches: readonly Watchable[];
  paint(size: Size): Picture;
  /** The position is relative to the source's own rectangle. */
  onMouse?(mouse: Mouse): void;
}

/** A rectangle that Ink lays out, and the compositor needs to know of. */
export interface Area {
  node: DOMElement;
  source?: Source | undefined;
  onClick?: (() => void) | undefined;
  /** In the overlay, only what lies in an opaque area is shown. */
  opaque?: boolean | undefined;
}

/** Tells the compositor of an area, and returns the function that withdraws it. */
export const AddArea = createContext<(area: Area) => () => void>(() => {
  throw new Error('An area was rendered outside the compositor');
});
