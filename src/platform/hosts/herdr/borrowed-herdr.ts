import {HANDS_OFF, type FoundPane} from '../borrowed-host.ts';
import type {KnownPanes, Survey, TerminalHost} from '../terminal-host.ts';
import {callHerdr, unlessGone} from './api.ts';
import {HerdrPanes} from './herdr-panes.ts';

/** Panes of the operator's own, on one Herdr server. */
export class BorrowedHerdr extends HerdrPanes implements TerminalHost {
  launch = HANDS_OFF.launch;
  close = HANDS_OFF.leave;

  survey(known: KnownPanes = () => []): Promise<Survey> {
    return this.surveyOf(async () => {
      const panes = new Map((await this.list()).map((pane) => [pane.terminal_id, pane]));
      return known().flatMap(([run, handle]) => {
        const pane = panes.get(handle.pane);
        return pane ? [[run, pane, handle]] : [];
      });
    });
  }
}

/** By the exact ID of the pane or of its terminal, since Herdr takes a bare number for a place in a list. */
export async function findHerdrPane(socket: string, id: string): Promise<FoundPane | undefined> {
  const {panes} = await callHerdr(socket, 'pane.list', {});
  const pane = panes.find(({pane_id: paneId, terminal_id: terminalId}) => id === paneId || id === terminalId);
  const found = pane && (await callHerdr(socket, 'pane.process_info', {pane_id: pane.pane_id}).catch(unlessGone));
  if (!pane || !found) return undefined;

  const commands = found.process_info.foreground_processes.map(({name, argv}) => argv ?? [name]);
  const folder = pane.foreground_cwd ?? pane.cwd ?? undefined;
  return {server: socket, session: '', pane: pane.terminal_id, folder, commands};
}
