import type {Agent} from '../../../../daemon-client/records/agent.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {clockTime} from '../../../../daemon-client/text.ts';
import type {Screen} from '../api.ts';
import type {Family} from './family.ts';
import {childRow, drawn, type Row} from './rows.ts';

const DONE_SHOWN_MS = 30_000;
const MOST_ROWS = 8;

/** A success goes half a minute after it has exited. Trouble stays until it is dealt with. */
export function isOnCard(
  {id, state, state_since: since, delegation}: Agent,
  handled: ReadonlySet<string>,
  now: number,
) {
  if (!hasEnded(state) || delegation?.outcome === 'blocked') return true;
  if (delegation?.outcome === 'done') return now - Date.parse(since) < DONE_SHOWN_MS;
  const isTaken = delegation?.policy === 'herd' && delegation.taken;
  return !isTaken && !handled.has(id);
}

/** The card above the editor: the children, and what an orchestrator waits for. */
export class TaskCard {
  /** Set once pi has drawn the card. */
  screen: Screen | undefined;
  /** The children whose report has been opened, or that have been closed. */
  readonly handled = new Set<string>();
  readonly #family: Family;
  #expiry: NodeJS.Timeout | undefined;

  constructor(family: Family) {
    this.#family = family;
    family.on('seen', ({mode, ui}) => {
      if (mode !== 'tui' || (!this.screen && this.#rows().length === 0)) return;
      if (this.screen) this.screen.requestRender();
      else {
        ui.setWidget('caco-tasks', (screen, theme) => {
          this.screen = screen;
          return {render: (width) => this.#rows().map((row) => drawn(row, width, theme)), invalidate() {}};
        });
      }
      clearTimeout(this.#expiry);
      this.#expiry = setTimeout(() => this.screen?.requestRender(), DONE_SHOWN_MS).unref();
    });
  }

  #rows(): Row[] {
    const {children, isStale} = this.#family;
    const shown = children.filter((child) => isOnCard(child, this.handled, Date.now()));
    const more = shown.length > MOST_ROWS ? `, ${shown.length - MOST_ROWS} more in /herdr` : '';
    const tasks: Row[] = [{text: `Tasks${more}`, tone: 'muted'}, ...shown.slice(-MOST_ROWS).map(childRow)];
    const rows = [...(shown.length > 0 ? tasks : []), ...this.#runRows()];
    const away: Row = {text: "This may be old: Caco's daemon does not answer. `caco daemon start`", tone: 'warning'};
    return isStale && rows.length > 0 ? [...rows, away] : rows;
  }

  #runRows(): Row[] {
    const {status = 'off', wait, note} = {...this.#family.mission};
    if (status === 'off') return [];
    if (status === 'stopped') return [{text: 'AGI stopped. Your next message resumes it.', tone: 'warning'}];
    const text = wait ? `AGI waits for ${wait.reason}, next wake ${clockTime(wait.next_wake_at)}` : 'AGI on';
    return [{text: note ? `${text} · ${note}` : text, tone: 'muted'}];
  }
}
