export interface Size {
  columns: number;
  rows: number;
}

/** The terminal that shows a pane. */
export interface Display {
  size: () => Size;
  draw: (bytes: string | Buffer) => void;
  /** Ends the viewer, with a complaint if it was not asked to. */
  end: (problem?: string) => never;
}

/** Shows one pane, and passes input to it in order. */
export interface Viewer {
  type(keys: string): void;
  paste(text: string): void;
  resize(): void;
  /** Ends the display once all input has been passed on. */
  leave(): void;
}
