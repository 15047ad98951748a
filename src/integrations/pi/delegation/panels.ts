import type {Context, Keys, Theme} from '../api.ts';
import {drawn, wrapped, type Row} from './rows.ts';

// pi's own dialogs would look to Caco like a question for the inbox, and cannot change while they are open.

const REFRESH_MS = 1000;
const MOST_LINES = 20;
/** A panel's frame, and pi's footer. */
const OTHER_LINES = 10;

export interface Item extends Row {
  /** The cursor stays with this as the list changes. */
  key: string;
}

interface Panel<Result> {
  title: string;
  hint: string;
  lines(width: number, height: number, theme: Theme): string[];
  move(rows: number): void;
  confirm(): Result | undefined;
  refresh?: (() => Promise<void>) | undefined;
}

/** Resolves to the item that Enter was pressed on. */
export function choose<One extends Item>(
  {ui}: Context,
  title: string,
  itemsNow: () => One[],
): Promise<One | undefined> {
  let key: string | undefined;
  const indexIn = (items: One[]) =>
    Math.max(
      0,
      items.findIndex((item) => item.key === key),
    );
  return show(ui, {
    title,
    hint: 'Enter picks, Esc returns',
    lines(width, height, theme) {
      const items = itemsNow();
      const index = indexIn(items);
      key = items[index]?.key;
      const top = Math.max(0, index - height + 1);
      return items.slice(top, top + height).map((item) => drawn(item, width, theme, item.key === key ? ' ▸ ' : '   '));
    },
    move(rows) {
      const items = itemsNow();
      key = items[Math.max(0, Math.min(items.length - 1, indexIn(items) + rows))]?.key;
    },
    confirm: () => itemsNow().find((item) => item.key === key),
  });
}

/** Resolves to the answer that was picked. The first is under the cursor. */
export async function ask<Answer extends string>(context: Context, question: string, answers: readonly Answer[]) {
  return (await choose(context, question, () => answers.map((text) => ({key: text, text}))))?.key;
}

/** Shows a text to scroll through. One that is `live` is loaded again each second, and stays at its end. */
export async function read({ui}: Context, title: string, load: () => Promise<string>, {live = false} = {}) {
  let text = await load();
  let laidOut = {text: '', width: 0, lines: ['']};
  let [top, lastTop] = [live ? Infinity : 0, 0];
  await show(ui, {
    title,
    hint: 'Up and Down scroll, Esc returns',
    lines(width, height) {
      if (laidOut.text !== text || laidOut.width !== width) laidOut = {text, width, lines: wrapped(text, width - 1)};
      lastTop = Math.max(0, laidOut.lines.length - height);
      return laidOut.lines.slice(Math.min(top, lastTop), Math.min(top, lastTop) + height).map((line) => ` ${line}`);
    },
    move(rows) {
      top = Math.max(0, Math.min(top, lastTop) + rows);
      if (top >= lastTop) top = Infinity;
    },
    confirm: () => undefined,
    refresh: live ? async () => void (text = await load().catch(() => text)) : undefined,
  });
}

function show<Result>(ui: Context['ui'], panel: Panel<Result>): Promise<Result | undefined> {
  return ui.custom<Result | undefined>((screen, theme, keys, done) => {
    const height = () => Math.max(3, Math.min(MOST_LINES, screen.terminal.rows - OTHER_LINES));
    const timer = setInterval(() => void panel.refresh?.().then(() => screen.requestRender()), REFRESH_MS).unref();
    return {
      render: (width) => [
        drawn({text: panel.title, tone: 'accent'}, width, theme),
        ...panel.lines(width, height(), theme),
        drawn({text: panel.hint, tone: 'muted'}, width, theme),
      ],
      handleInput(bytes) {
        if (keys.matches(bytes, 'tui.select.cancel')) return done(undefined);
        if (keys.matches(bytes, 'tui.select.confirm')) return done(panel.confirm());
        panel.move(stepOf(bytes, keys, height()));
        screen.requestRender();
      },
      invalidate() {},
      dispose: () => clearInterval(timer),
    };
  });
}

function stepOf(bytes: string, keys: Keys, page: number): number {
  const steps = [
    ['up', -1],
    ['down', 1],
    ['pageUp', -page],
    ['pageDown', page],
  ] as const;
  return steps.find(([name]) => keys.matches(bytes, `tui.select.${name}`))?.[1] ?? 0;
}
