import {createStore} from 'zustand/vanilla';
import type {Size} from '../screen/area.ts';
import type {Theme} from '../screen/themes.ts';
import {themeStore} from '../stores/theme.ts';
import {message, type Content, type Document} from './document.ts';

interface ViewerState {
  content: Content;
  /** The first row on the screen. At `end` it follows what is added. */
  top: number | 'end';
  left: number;
}

/** A scrolled window onto a document. */
export class Viewer {
  readonly store = createStore<ViewerState>(() => ({content: message(''), top: 0, left: 0}));
  /** As it was last painted. */
  size: Size = {width: 78, height: 18};
  /** Whether scrolling to the last row makes it follow again. */
  #isLog = false;
  #laidOut: {content: Content; width: number; theme: Theme; document: Document} | undefined;

  get document(): Document {
    const [{content}, {width}, theme] = [this.store.getState(), this.size, themeStore.getState()];
    const last = this.#laidOut;
    if (last?.content === content && last.width === width && last.theme === theme) return last.document;
    this.#laidOut = {content, width, theme, document: content(width, theme)};
    return this.#laidOut.document;
  }

  get top(): number {
    const {top} = this.store.getState();
    return top === 'end' ? this.#lastTop : Math.min(top, this.#lastTop);
  }

  /** Shows something new, from its start or its end. */
  open(content: Content, from: 'start' | 'end'): void {
    this.#isLog = from === 'end';
    this.store.setState({content, top: this.#isLog ? 'end' : 0, left: 0});
  }

  /** Shows a newer version of the same thing, at the same place. */
  update(content: Content): void {
    this.store.setState({content});
  }

  scrollTo(row: number): void {
    const top = Math.max(0, Math.min(row, this.#lastTop));
    this.store.setState({top: this.#isLog && top === this.#lastTop ? 'end' : top});
  }

  scrollBy(rows: number): void {
    this.scrollTo(this.top + rows);
  }

  scrollSideways(columns: number): void {
    this.store.setState(({left}) => ({left: Math.max(0, left + columns)}));
  }

  bringIntoView(row: number): void {
    this.scrollTo(Math.min(row, Math.max(this.top, row - this.size.height + 1)));
  }

  /** The start of the section after or before a row. */
  sectionFrom(row: number, direction: 1 | -1): number {
    const {sections = [], length} = this.document;
    const found = direction > 0 ? sections.find((start) => start > row) : sections.findLast((start) => start < row);
    return found ?? (direction > 0 ? length - 1 : 0);
  }

  get #lastTop(): number {
    return Math.max(0, this.document.length - this.size.height);
  }
}

export const detailViewer = new Viewer();
export const feedViewer = new Viewer();
export const inboxViewer = new Viewer();
export const landingViewer = new Viewer();
export const beadViewer = new Viewer();
export const suggestionViewer = new Viewer();
export const outputViewer = new Viewer();
