import type {Mouse} from '../../hooks/input/input.ts';
import type {Point, Size} from '../../hooks/screen/area.ts';
import {crop, type Row} from '../../hooks/screen/cells.ts';
import {sgrOf} from '../../hooks/screen/style.ts';
import type {Canvas} from './canvas.ts';
import {Layer, type PlacedArea} from './layer.tsx';
import {ScreenWriter} from './screen-writer.ts';

const FRAME_MS = 16;
const NOTHING: Row = [];
const FADED = {dimColor: true};

/** Some columns of a row, and where they go. */
interface Patch {
  row: Row;
  from: number;
  x: number;
  width: number;
}

interface Output {
  size(): Size;
  /** False means that the terminal is behind, or is another program's for now. */
  isReady(): boolean;
  write(text: string): void;
  hasTrueColor: boolean;
  canvas: Canvas;
}

/** Owns standard output. It merges Ink's frames, the painted regions and the dialogs, and writes what changed. */
export class Compositor {
  readonly base = new Layer(() => this.requestPaint());
  readonly overlay = new Layer(() => this.requestPaint());
  readonly #output: Output;
  readonly #writer: ScreenWriter;
  #merged: {patches: Patch[]; row: Row}[] = [];
  #paintedAt = -Infinity;
  #planned: 'soon' | NodeJS.Timeout | undefined;

  constructor(output: Output) {
    this.#output = output;
    this.#writer = new ScreenWriter(output);
  }

  repaintAll(): void {
    this.#writer.forget();
    this.requestPaint();
  }

  useMargins(): void {
    this.#writer.hasMargins = true;
  }

  /** The answer to a key is painted at once, even if a frame has just gone out. */
  expectAnswer(): void {
    this.#paintedAt = -Infinity;
  }

  /** Paints on the leading edge, at up to 60 frames a second. */
  requestPaint(): void {
    const waitMs = this.#paintedAt + FRAME_MS - performance.now();
    if (this.#planned === 'soon' || (this.#planned && waitMs > 0)) return;
    clearTimeout(this.#planned);
    this.#planned = waitMs > 0 ? setTimeout(() => this.#paint(), waitMs) : 'soon';
    if (this.#planned === 'soon') queueMicrotask(() => this.#paint());
  }

  /** Gives a mouse event to the topmost area under it. With `overlayOnly`, what lies beneath a dialog gets none. */
  point(mouse: Mouse, {overlayOnly}: {overlayOnly: boolean}): void {
    const areas = [...(overlayOnly ? [] : this.base.areas()), ...this.overlay.areas()];
    const hit = areas.findLast(({area, box}) => (area.onClick ?? area.source) && contains(box, mouse));
    if (hit && mouse.action === 'press') hit.area.onClick?.();
    hit?.area.source?.onMouse?.({...mouse, x: mouse.x - hit.box.x, y: mouse.y - hit.box.y});
  }

  #paint(): void {
    this.#planned = undefined;
    if (!this.#output.isReady()) return;

    const {width, height} = this.#output.size();
    const [below, above] = [this.base.areas(), this.overlay.areas()];
    const hasDialog = above.some(({area}) => area.opaque);
    const view = Array.from({length: height}, (_, y) => [{row: this.base.frameRow(y), from: 0, x: 0, width}]);
    addPictures(view, below);
    // The footer tells of the dialog's keys, so it does not fade.
    const screen = hasDialog ? view.map((patches, y) => (y < height - 1 ? patches.map(fadedPatch) : patches)) : view;
    for (const {box} of above.filter(({area}) => area.opaque)) {
      addPatches(screen, box, (y) => this.overlay.frameRow(y), box.x);
    }
    addPictures(screen, above);

    this.#merged = screen.map((patches, y) => {
      const earlier = this.#merged[y];
      return earlier && areSame(earlier.patches, patches) ? earlier : {patches, row: merge(patches, width)};
    });

    const rows = this.#merged.map(({row}) => row);
    const pictures = (hasDialog ? above : below).filter(({picture}) => picture).map(({box}) => box);
    const changes = this.#writer.update(rows, cursorOf([...below, ...above]), pictures);
    if (!changes) return;
    this.#output.write(changes);
    this.#paintedAt = performance.now();
  }
}

function addPictures(screen: Patch[][], areas: readonly PlacedArea[]): void {
  for (const {picture, box} of areas) {
    if (picture) addPatches(screen, box, (y) => picture.rows[y - box.y] ?? NOTHING, 0);
  }
}

function addPatches(screen: Patch[][], box: Point & Size, rowAt: (y: number) => Row, from: number): void {
  for (let y = box.y; y < box.y + box.height; y += 1)
    screen[y]?.push({row: rowAt(y), from, x: box.x, width: box.width});
}

const fadedRows = new WeakMap<Row, Row>();

function fadedPatch(patch: Patch): Patch {
  const row = fadedRows.get(patch.row) ?? patch.row.map(({text}) => ({text, sgr: sgrOf(FADED)}));
  fadedRows.set(patch.row, row);
  return {...patch, row};
}

function areSame(old: readonly Patch[], patches: readonly Patch[]): boolean {
  const isKept = ({row, x, width}: Patch, index: number) =>
    old[index]?.row === row && old[index].x === x && old[index].width === width;
  return old.length === patches.length && patches.every(isKept);
}

function merge(patches: readonly Patch[], screenWidth: number): Row {
  return patches.reduce<Row>((under, {row, from, x, width: wanted}) => {
    const width = Math.min(wanted, screenWidth - x);
    if (x < 0 || width <= 0) return under;
    return crop(under, 0, x).concat(crop(row, from, width), crop(under, x + width, screenWidth - x - width));
  }, NOTHING);
}

function cursorOf(areas: readonly PlacedArea[]): Point | undefined {
  const owner = areas.findLast(({picture}) => picture?.cursor);
  const cursor = owner?.picture?.cursor;
  return cursor && {x: owner.box.x + cursor.x, y: owner.box.y + cursor.y};
}

function contains(box: Point & Size, {x, y}: Point): boolean {
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}
