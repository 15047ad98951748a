import {systemTable} from '../process/process-tree.ts';
import type {Reading} from '../screens/reading.ts';
import {HANDS_OFF} from './borrowed-host.ts';
import {HostError} from './terminal-host.ts';
import type {KnownPanes, PaneHandle, PaneStatus, Survey, TerminalHost} from './terminal-host.ts';

/** A guest's extension reports all that is known of it. */
const UNSEEN: Reading = {screen: 'unknown', evidence: [], isBusy: false, input: 'absent', body: ''};

const outOfReach = () => new HostError('it runs in a terminal that Caco does not know', {guidance: 'Do that there.'});
const refuse = () => Promise.reject(outOfReach());

/** Names a living process for good: a pid is used again, but not with the same start. */
export async function guestHandle(pid: number): Promise<PaneHandle | undefined> {
  const startedAt = await systemTable.startOf(pid);
  return startedAt ? {host: 'borrowed_process', server: '', session: startedAt, pane: String(pid)} : undefined;
}

export async function guestLives({pane, session}: PaneHandle): Promise<boolean> {
  return (await systemTable.startOf(Number(pane))) === session;
}

/** Processes that have joined the fleet by themselves. It only tells whether they live, and never signals one. */
export class GuestHost implements TerminalHost {
  launch = HANDS_OFF.launch;
  resize = HANDS_OFF.leave;
  close = HANDS_OFF.leave;
  shutDown = HANDS_OFF.leave;
  read = () => Promise.resolve(UNSEEN);
  title = () => Promise.resolve('');
  capture = refuse;
  press = refuse;
  stage = refuse;
  isStaged = refuse;
  paste = refuse;
  unstage = refuse;
  inputPoint = refuse;

  async survey(known: KnownPanes = () => []): Promise<Survey> {
    const panes = new Map<string, PaneStatus>();
    try {
      for (const [run, handle] of known()) {
        if (await guestLives(handle)) panes.set(run, {handle, outputAt: 0, rows: 0, isShown: true});
      }
      return {kind: 'known', panes};
    } catch (error) {
      return {kind: 'unknown', cause: (error as Error).message};
    }
  }

  attachCommand(): never {
    throw outOfReach();
  }
}
