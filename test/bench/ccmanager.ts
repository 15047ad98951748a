import {join} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import which from 'which';
import {KEY, openScreen} from '../support/screen.ts';
import {IDLE_COMMAND, SIZE} from './setting.ts';

const BACK_TO_MENU = '\x05';

/** Gives ccmanager a repository with some worktrees, each of which runs `cat`. It gives nothing if ccmanager is not on the PATH. */
export function prepareCcmanager(fleet, worktrees) {
  const program = which.sync('ccmanager', {nothrow: true});
  if (!program) return undefined;

  const cwd = fleet.makeRepository('harbour');
  for (let index = 0; index < worktrees; index += 1) {
    fleet.git(['worktree', 'add', '-b', `agent-${index}`, `../worktree-${index}`], cwd);
  }
  const presets = [{id: '1', name: 'cat', command: 'sh', args: ['-c', IDLE_COMMAND]}];
  const config = {commandPresets: {presets, defaultPresetId: '1'}};
  fleet.write(join(fleet.home, '.config/ccmanager/config.json'), JSON.stringify(config));

  const open = () => openScreen(fleet, [program], {...SIZE, cwd});
  return {open, openWithSessions: () => startSessions(open(), worktrees)};
}

/** It returns to the top of its menu, where the main worktree has no session. It loses a key that comes while it changes screens, and gives no sign of when it has finished. */
async function startSessions(screen, count) {
  await screen.shows('agent-0');
  for (let index = 0; index < count; index += 1) {
    await delay(300);
    for (let row = 0; row <= index; row += 1) await moveDown(screen);
    await enterSession(screen);
    screen.press(BACK_TO_MENU);
    await screen.shows('Select a worktree');
  }
  await delay(300);
  return screen;
}

async function moveDown(screen) {
  const selected = () => /^❯.*/m.exec(screen.text)?.[0];
  const before = await screen.until('a cursor', selected);
  screen.press(KEY.down);
  await screen.until('the cursor to move', () => ![undefined, before].includes(selected()));
  await delay(30);
}

export async function enterSession(screen) {
  screen.press(KEY.enter);
  await screen.drops('Select a worktree');
  await screen.until('an echo', () => {
    screen.press('.');
    return screen.has(/^\.\.\./m);
  });
}
