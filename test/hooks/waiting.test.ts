import {actionById} from '../../hooks/actions/index.ts';
import {menuStore} from '../../hooks/dialogs/menu.ts';
import {setSurroundings} from '../../hooks/stores/surroundings.ts';
import {uiStore} from '../../hooks/stores/ui.ts';

test.each(['cost', 'watchdog', 'persistent', 'stop_loop'])(
  '%s holds the keys while it waits, and lets them go when it fails',
  async (id) => {
    setSurroundings({daemon: {call: () => Promise.reject(new Error('No answer'))}});
    const running = actionById(id).run();
    expect(uiStore.getState().dialog.kind).toBe('menu');
    expect(menuStore.getState().lines).toEqual(['Looking…']);

    await expect(running).rejects.toThrow('No answer');
    expect(uiStore.getState().dialog).toBeUndefined();
  },
);
