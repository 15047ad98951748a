import * as z from 'zod';
import {persistentRecord} from '../records/persistent.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const managers = ['systemd', 'launchd'] as const;

const manager = () => z.enum(managers).optional().describe('default: launchd on macOS, else systemd');

const serviceRecord = () =>
  z.object({
    manager: z.enum(managers),
    path: z.string(),
    /** The file was written or removed. */
    changed: z.boolean(),
    /** What to run next. Caco runs none of them. */
    commands: z.array(z.string()),
  });

export const persistenceOperations = {
  'persistent.list': operation({
    summary: 'List the agents that config.yaml declares, and when each restarts',
    route: 'GET /persistent',
    callers: 'anyone',
    runsOn: 'node',
    input: () => z.object({}),
    output: () => z.array(persistentRecord()),
  }),

  'daemon.install': operation({
    summary: 'Write a systemd user unit or a launchd agent that starts the daemon at login',
    details: 'It prints the commands that switch the service on, and runs none of them.',
    callers: 'operator',
    runsOn: 'client',
    input: () => z.object({manager: manager(), dry_run: input.flag('print the file, and write nothing')}),
    output: () => serviceRecord().extend({text: z.string()}),
  }),

  'daemon.uninstall': operation({
    summary: 'Remove the file that `daemon install` wrote',
    callers: 'operator',
    runsOn: 'client',
    input: () => z.object({manager: manager()}),
    output: serviceRecord,
  }),
};
