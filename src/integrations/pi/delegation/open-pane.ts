import {spawnSync} from 'node:child_process';
import type {Context} from '../api.ts';
import type {Family, Guest} from './family.ts';

/** A cockpit that is typing into this pane goes to the other one. A guest has a terminal of its own to show it in. */
export function paneOpener(family: Family, guest: Guest | undefined, identity: NodeJS.ProcessEnv) {
  return async function openPane({ui}: Context, id: string): Promise<void> {
    if (!guest) {
      const {name, borrowed} = await family.call('agent.point', {to: id});
      const how = borrowed
        ? 'is in its own terminal. Ctrl+Q leaves this one'
        : `opens in Caco. Elsewhere: caco agent attach ${id}`;
      return ui.notify(`${name} ${how}`, 'info');
    }
    const [program, ...args] = guest.command;
    const env = {...process.env, CACOPHONY_DIR: identity.CACOPHONY_DIR};
    const status = await ui.custom<number | null>((screen, _theme, _keys, done) => {
      screen.stop();
      const attached = spawnSync(program, [...args, 'agent', 'attach', id], {stdio: 'inherit', env});
      screen.start();
      screen.requestRender(true);
      done(attached.status);
      return {render: () => [], invalidate() {}};
    });
    if (status !== 0) ui.notify(`Its pane could not be opened. \`caco agent attach ${id}\` says why.`, 'error');
  };
}
export type PaneOpener = ReturnType<typeof paneOpener>;
