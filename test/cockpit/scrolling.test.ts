import {hash} from 'node:crypto';
import unicode11 from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import fc from 'fast-check';
import {crop, span, textOf, toRow} from '../../hooks/screen/cells.ts';
import {BelowPrompt} from '../../src/cockpit/canvas.ts';
import {ScreenWriter} from '../../src/cockpit/screen-writer.ts';
import {fleetMaker} from '../support/fleet.ts';
import {KEY, openCockpit} from '../support/screen.ts';
import {addSideMargins} from '../support/side-margins.ts';

const newFleet = fleetMaker();
const [COLUMNS, ROWS] = [60, 12];
const BOX = {x: 12, y: 1, width: 44, height: 10};
const MOVES_LINES = /\x1b\[\d+[ML]/;
const WORDS = ['lamp', 'stairs', '日本', 'oil', 'the keeper', 'fog horn'];

const lineOf = (number) =>
  toRow(span(`${number} `, {bold: number % 3 === 0}), span(`${WORDS[number % 6]} ${WORDS[number % 5]} `.repeat(4)));

/** A list that stays, beside a page that starts at line `top`. A wide character at `straddle` may lie on the box's edge. */
function frameOf({top, straddle = 0}) {
  return Array.from({length: ROWS}, (_, y) => {
    const page = y >= BOX.y && y < BOX.y + BOX.height ? lineOf(top + y) : [];
    const row = [...crop(toRow(span(`agent-${y}`)), 0, BOX.x), ...crop(page, 0, BOX.width), ...toRow(span('│  │'))];
    if (y !== 5) return row;
    return [...crop(row, 0, straddle), ...toRow(span('日')), ...crop(row, straddle + 2, COLUMNS - straddle - 2)];
  });
}

function newWriter(hasMargins, canvas = undefined) {
  return Object.assign(new ScreenWriter({hasTrueColor: true, canvas}), {hasMargins});
}

describe.each([true, false])('with side margins: %s', (hasMargins) => {
  test('after any run of scrolls, a terminal shows the last frame', async () => {
    const view = fc.record({top: fc.nat(14), straddle: fc.constantFrom(0, BOX.x - 1, 30, BOX.x + BOX.width - 1)});
    let scrolls = 0;
    const property = fc.asyncProperty(fc.array(view, {minLength: 2, maxLength: 6}), async (views) => {
      const terminal = new xterm.Terminal({cols: COLUMNS, rows: ROWS, allowProposedApi: true});
      terminal.loadAddon(new unicode11.Unicode11Addon());
      terminal.unicode.activeVersion = '11';
      if (hasMargins) addSideMargins(terminal);
      const writer = newWriter(hasMargins);
      const output = views.map((one) => writer.update(frameOf(one), undefined, [BOX])).join('');
      if (MOVES_LINES.test(output)) scrolls += 1;
      await new Promise((resolve) => terminal.write(`\x1b[?7l${output}`, resolve));

      frameOf(views.at(-1)).forEach((row, y) => {
        const line = terminal.buffer.active.getLine(y);
        expect(line.translateToString()).toBe(textOf(row));
        expect(row.map((_, x) => line.getCell(x).isBold() !== 0)).toEqual(row.map(({sgr}) => sgr !== ''));
      });
    });
    await fc.assert(property, {seed: 1, numRuns: 150});
    expect(scrolls).toBeGreaterThan(50);
  });

  test("an agent's output scrolls in its pane, and the list beside it stays", async () => {
    const fleet = newFleet();
    await fleet.spawn('keeper', 'stty -echo; exec cat');
    await fleet.spawn('other');
    const screen = await openCockpit(fleet, {columns: 120, rows: 20, hasMargins});
    await screen.shows('keeper', 'other');
    screen.press(KEY.enter);
    await screen.shows('ctrl+q leaves');
    const written = Array.from({length: 24}, (_, number) => hash('sha256', `${number}`));
    for (const line of written) {
      screen.press(line, KEY.enter);
      await screen.shows(line);
    }

    const shown = [...screen.text.matchAll(/│([\da-f]{64}) +│/g)].map(([, line]) => line);
    expect(shown.length).toBeGreaterThan(10);
    expect(shown).toEqual(written.slice(-shown.length));
    expect(screen.text).toMatch(/keeper.*\n(?:.*\n)?.*other/);
    expect(MOVES_LINES.test(screen.output)).toBe(true);
    expect(screen.output.includes('\x1b[?69h')).toBe(hasMargins);
  });
});

test('between margins, a scroll of one line writes that line and no other', () => {
  const writer = newWriter(true);
  writer.update(frameOf({top: 0}), undefined, [BOX]);
  const output = writer.update(frameOf({top: 1}), undefined, [BOX]);
  expect(output.replace(/\x1b\[[\d;?]*\w/g, '')).toBe(textOf(crop(lineOf(11), 0, BOX.width)).trimEnd());
});

test('below a prompt, where rows have no known numbers, nothing is scrolled', () => {
  const writer = newWriter(true, new BelowPrompt());
  const output = [0, 1, 2].map((top) => writer.update(frameOf({top}), undefined, [BOX])).join('');
  expect(output).not.toMatch(MOVES_LINES);
});
