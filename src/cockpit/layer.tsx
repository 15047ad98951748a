import {EventEmitter} from 'node:events';
import {render, type DOMElement, type Instance} from 'ink';
import type {ReactNode} from 'react';
import {AddArea, type Area, type Picture, type Point, type Size} from '../../hooks/screen/area.ts';
import type {Row} from '../../hooks/screen/cells.ts';
import {readColoredLines, rowOfRuns} from '../../hooks/screen/colored-text.ts';

export interface PlacedArea {
  area: Area;
  box: Point & Size;
  picture: Picture | undefined;
}

/** One Ink tree: its latest frame as rows of cells, and its areas with their pictures. */
export class Layer {
  readonly #onChange: () => void;
  readonly #areas = new Map<Area, PlacedArea>();
  readonly #stale = new Set<Area>();
  readonly #output = Object.assign(new EventEmitter(), {columns: 0, write: (frame: string) => this.#take(frame)});
  #lines: string[] = [];
  #rows = new Map<string, Row>();
  #ink: Instance | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Resolves when it is unmounted, and rejects if a component throws. */
  async mount(tree: ReactNode): Promise<void> {
    // With `debug`, Ink hands over each whole frame at once, instead of drawing it.
    this.#ink = render(<AddArea value={this.#add}>{tree}</AddArea>, {
      stdout: this.#output as unknown as NodeJS.WriteStream,
      debug: true,
      patchConsole: false,
      exitOnCtrlC: false,
      isScreenReaderEnabled: false,
    });
    await this.#ink.waitUntilExit();
  }

  unmount(): void {
    this.#ink?.unmount();
  }

  /** It takes effect with the next frame. */
  setWidth(columns: number): void {
    this.#output.columns = columns;
  }

  frameRow(y: number): Row {
    const line = this.#lines[y] ?? '';
    const row = this.#rows.get(line) ?? rowOfRuns(readColoredLines(line)[0] ?? []);
    this.#rows.set(line, row);
    return row;
  }

  /** Measures and paints the areas that have changed. */
  areas(): PlacedArea[] {
    const stale = [...this.#stale];
    this.#stale.clear();
    for (const area of stale) {
      const box = measure(area.node);
      const isVisible = box.width > 0 && box.height > 0;
      this.#areas.set(area, {area, box, picture: isVisible ? area.source?.paint(box) : undefined});
    }
    return [...this.#areas.values()];
  }

  #take(frame: string): boolean {
    this.#lines = frame.split('\n');
    this.#rows = new Map([...this.#rows].filter(([line]) => this.#lines.includes(line)));
    for (const area of this.#areas.keys()) this.#stale.add(area);
    this.#onChange();
    return true;
  }

  readonly #add = (area: Area): (() => void) => {
    const invalidate = () => {
      this.#stale.add(area);
      this.#onChange();
    };
    const subscriptions = area.source?.watches.map((store) => store.subscribe(invalidate)) ?? [];
    invalidate();
    return () => {
      for (const unsubscribe of subscriptions) unsubscribe();
      this.#areas.delete(area);
      this.#stale.delete(area);
      this.#onChange();
    };
  };
}

function measure(node: DOMElement): Point & Size {
  const box = {
    x: 0,
    y: 0,
    width: node.yogaNode?.getComputedWidth() ?? 0,
    height: node.yogaNode?.getComputedHeight() ?? 0,
  };
  for (let ancestor: DOMElement | undefined = node; ancestor; ancestor = ancestor.parentNode) {
    box.x += ancestor.yogaNode?.getComputedLeft() ?? 0;
    box.y += ancestor.yogaNode?.getComputedTop() ?? 0;
  }
  return box;
}
