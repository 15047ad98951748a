import type {BeadDetail, Card} from '../../daemon-client/records/bead.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {openMenu, whileWaiting} from '../dialogs/menu.ts';
import {openPalette} from '../dialogs/palette.ts';
import {openPrompt} from '../dialogs/prompt.ts';
import {inBackground} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import {boardStore, selectorOf} from './store.ts';

/** What a menu needs besides its items and its text. */
const MENU_ROWS = 8;
const WIDEST_NAME = 28;

export interface Option {
  name: string;
  aside?: string | undefined;
  run: () => void | Promise<void>;
}

/** A menu, or a list to search if a menu would not fit the screen. */
export function offer(title: string, options: readonly Option[], {lines = [] as string[], index = 0} = {}): void {
  if (options.length + lines.length + MENU_ROWS > uiStore.getState().size.height) {
    const entries = options.map(({name, aside = '', run}) => ({title: name, aside, run: () => inBackground(run())}));
    return openPalette(entries, undefined, {title, hint: 'a name', verb: 'choose'});
  }
  const width = Math.min(WIDEST_NAME, Math.max(...options.map(({name, aside}) => (aside ? name.length : 0))));
  const items = options.map(({name, aside = '', run}) => ({
    label: `${oneLine(name).padEnd(width)}  ${oneLine(aside)}`.trimEnd(),
    run,
  }));
  openMenu({title, lines, items, index: Math.max(0, index)});
}

/** At once if the bead on the screen is current, so that keys typed ahead reach the dialog. */
export function withDetail(title: string, card: Card, then: (bead: BeadDetail) => void): void | Promise<void> {
  const {detail} = boardStore.getState();
  if (detail?.id === card.id && detail.updated_at === card.updated_at) return then(detail);
  return whileWaiting(title, surroundings.daemon.call('bd.show', selectorOf(card)), then);
}

/** By title: what was typed and has not been taken, so that neither Esc nor a refusal loses it. */
const drafts = new Map<string, string>();

export function askForText(title: string, hint: string, verb: string, take: (text: string) => Promise<unknown>): void {
  async function submit(text: string): Promise<void> {
    await take(text);
    drafts.delete(title);
  }
  openPrompt(title, hint, submit, {verb, draft: drafts.get(title) ?? '', onClose: (text) => drafts.set(title, text)});
}
