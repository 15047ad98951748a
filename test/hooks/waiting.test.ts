import {DaemonClient} from '../../daemon-client/client.ts';
import {nodeTransport} from '../../daemon-client/node-transport.ts';
import {actionById} from '../../hooks/actions/index.ts';
import {menuStore} from '../../hooks/dialogs/menu.ts';
import {setSurroundings} from '../../hooks/stores/surroundings.ts';
import {uiStore} from '../../hooks/stores/ui.ts';

const absentDaemon = new DaemonClient({stateFolder: '/nowhere', transport: nodeTransport});

test.each(['cost', 'watchdog', 'persistent', 'stop_loop'])(
  '%s holds the keys while it waits, and lets them go when it fails',
  async (id) => {
    setSurroundings({daemon: absentDaemon});
    const running = actionById(id).run();
    expect(uiStore.getState().dialog.kind).toBe('menu');
    expect(menuStore.getState().lines).toEqual(['Looking…']);

    await expect(running).rejects.toMatchObject({body: {code: 'daemon_not_running'}});
    expect(uiStore.getState().dialog).toBeUndefined();
  },
);
