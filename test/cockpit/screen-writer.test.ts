import unicode11 from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import fc from 'fast-check';
import {crop, span, toRow} from '../../hooks/screen/cells.ts';
import {ScreenWriter} from '../../src/cockpit/screen-writer.ts';

const [COLUMNS, ROWS] = [10, 3];

const piece = fc.record({text: fc.constantFrom('a', 'bc', ' ', '│', '日本'), style: fc.record({bold: fc.boolean()})});
const row = fc.array(piece, {maxLength: 8}).map((spans) => crop(toRow(...spans), 0, COLUMNS));
const frame = fc.array(row, {minLength: ROWS, maxLength: ROWS});

test('after any run of frames, a terminal shows the last one', async () => {
  const property = fc.asyncProperty(fc.array(frame, {minLength: 1, maxLength: 5}), async (frames) => {
    const terminal = new xterm.Terminal({cols: COLUMNS, rows: ROWS, allowProposedApi: true});
    terminal.loadAddon(new unicode11.Unicode11Addon());
    terminal.unicode.activeVersion = '11';
    const writer = new ScreenWriter({hasTrueColor: true});
    const output = frames.map((rows) => writer.update(rows, undefined)).join('');
    await new Promise((resolve) => terminal.write(output, resolve));

    const shown = (y, x) => terminal.buffer.active.getLine(y).getCell(x);
    frames.at(-1).forEach((cells, y) => {
      const wanted = cells.map(({text, sgr}) => text && [text, sgr !== '']);
      expect(cells.map(({text}, x) => text && [shown(y, x).getChars(), shown(y, x).isBold() !== 0])).toEqual(wanted);
    });
  });
  await fc.assert(property, {seed: 1, numRuns: 100});
});

test('it writes only what has changed', () => {
  const writer = new ScreenWriter({hasTrueColor: true});
  writer.update([toRow(span('idle 41s'))], undefined);
  expect(writer.update([toRow(span('idle 41s'))], undefined)).toBe('');
  expect(writer.update([toRow(span('idle 42s'))], undefined).replace(/\x1b\[[\d;?]*\w/g, '')).toBe('2');
});
