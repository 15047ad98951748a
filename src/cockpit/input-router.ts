import {pressKey} from '../../hooks/actions/index.ts';
import type {Input, Typed} from '../../hooks/input/input.ts';
import {livePane} from '../../hooks/pane/live-pane.ts';
import {pressInPane} from '../../hooks/pane/typing.ts';
import {pressInFilter} from '../../hooks/stores/filter.ts';
import {dismissNotice} from '../../hooks/stores/notice.ts';
import {learnTerminalColor} from '../../hooks/stores/theme.ts';
import {uiStore, type Focus} from '../../hooks/stores/ui.ts';
import {pressInRun} from '../../hooks/suggest/typing.ts';
import {pressInReader} from '../../hooks/viewer/reader.ts';
import type {Compositor} from './compositor.ts';
import {InputDecoder} from './input-decoder.ts';
import type {Terminal} from './terminal.ts';

/** How long an Esc may wait for the rest of a sequence. */
const ESCAPE_MS = 15;

const RECEIVERS: Record<Focus, (input: Typed) => void> = {
  list: pressKey,
  review: pressKey,
  lineage: pressKey,
  pane: pressInPane,
  run: pressInRun,
  reader: pressInReader,
  filter: pressInFilter,
};

/** Every key changes the stores at once, without waiting for React, so keys typed ahead go where they should. */
export function routeInput(
  stdin: NodeJS.ReadStream,
  terminal: Pick<Terminal, 'isLent'>,
  compositor: Compositor,
  signal: AbortSignal,
): void {
  const decoder = new InputDecoder();
  let timer: NodeJS.Timeout | undefined;

  function deliver(inputs: readonly Input[]): void {
    compositor.expectAnswer();
    // What follows the key that opens a shell or an editor was typed for that program.
    for (const input of inputs) if (!signal.aborted && !terminal.isLent) route(input, compositor);
  }

  stdin.on('data', (chunk: string) => {
    clearTimeout(timer);
    deliver(decoder.read(chunk));
    if (decoder.isUndecided) timer = setTimeout(() => deliver(decoder.read('', {isLast: true})), ESCAPE_MS);
  });
}

function route(input: Input, compositor: Compositor): void {
  const {dialog, focus} = uiStore.getState();
  switch (input.kind) {
    case 'color':
      return learnTerminalColor(input.of, input.hex);
    case 'margins':
      return compositor.useMargins();
    case 'focus':
      return focus === 'pane' ? livePane.session?.send(input.bytes) : undefined;
    case 'mouse':
      return compositor.point(input, {overlayOnly: dialog !== undefined});
    case 'key':
    case 'paste':
      dismissNotice();
      return (dialog?.press ?? RECEIVERS[focus])(input);
  }
}
