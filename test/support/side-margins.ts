/** Teaches xterm.js the left and right margins that xterm, iTerm2, WezTerm and others have, for moving lines alone. */
export function addSideMargins(terminal) {
  const {parser} = terminal;
  let isOn = false;
  let margins;

  parser.registerCsiHandler({prefix: '?', intermediates: '$', final: 'p'}, ([mode]) => {
    if (mode === 69) terminal.input('\x1b[?69;2$y', false);
    return mode === 69;
  });
  for (const final of ['h', 'l']) {
    parser.registerCsiHandler({prefix: '?', final}, ([mode]) => {
      if (mode === 69) [isOn, margins] = [final === 'h', undefined];
      return mode === 69;
    });
  }
  parser.registerCsiHandler({final: 's'}, ([left, right]) => {
    if (isOn) margins = {x: left - 1, width: right - left + 1};
    return isOn;
  });
  parser.registerCsiHandler({final: 'M'}, ([lines]) => moveLines(lines));
  parser.registerCsiHandler({final: 'L'}, ([lines]) => moveLines(-lines));

  function moveLines(lines) {
    if (!margins) return false;
    const {buffer} = terminal._core;
    const rows = Array.from({length: buffer.scrollBottom - buffer.y + 1}, (_, index) =>
      buffer.lines.get(buffer.ybase + buffer.y + index),
    );
    const before = rows.map((row) => row.clone());
    const {x, width} = margins;
    rows.forEach((row, y) => row.copyCellsFrom(before[y + lines] ?? buffer.getBlankLine(), x, x, width, false));
    return true;
  }
}
