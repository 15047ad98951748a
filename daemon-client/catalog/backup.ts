import * as z from 'zod';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const backupRecord = () =>
  z.object({
    folder: z.string(),
    created_at: z.iso.datetime(),
    agents: z.int(),
    /** Each names an agent, and what of its work is not covered. */
    warnings: z.array(z.string()),
  });

export const backupOperations = {
  backup: operation({
    summary: "Copy the store, the config and every agent's work, logs and results to a new folder",
    details: 'Agents run on. The copy holds their environments, and so your keys. Ignored files are not in it.',
    route: 'POST /backups',
    callers: 'operator',
    runsOn: 'node',
    input: () => z.object({into: input.path().describe('the folder to make'), cwd: input.cwd()}),
    output: backupRecord,
  }),

  'backup.restore': operation({
    summary: 'Fill an empty state folder from a backup',
    details: 'The checkouts are rebuilt. Agents that were live are stopped, and `caco up` resumes them.',
    callers: 'operator',
    runsOn: 'client',
    command: {positional: ['folder']},
    input: () => z.object({folder: input.path().describe('as `caco backup` made it')}),
    output: backupRecord,
  }),
};
