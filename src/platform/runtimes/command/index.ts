import {unenforced} from '../bridges/command.ts';
import type {Runtime} from '../runtime.ts';

/** Any program, given as shell text. It has no hooks and no conversation. */
export const command: Runtime = {
  title: 'Command',
  childMarkers: [],
  plan(launch) {
    if (!launch.command) return Promise.reject(new Error('A command agent needs the shell text to run'));
    return Promise.resolve({argv: ['sh', '-c', launch.command, 'sh', ...launch.args]});
  },
  unenforced,
  canReopen: () => Promise.resolve(false),
  readReport: () => ({}),
};
