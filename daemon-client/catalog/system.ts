import * as z from 'zod';
import {machineRecord} from '../records/compute.ts';
import {feedEventRecord} from '../records/feed.ts';
import {daemonRecord, snapshotRecord} from '../records/fleet.ts';
import {incidentRecord} from '../records/health.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const nothing = () => z.object({});

const statusRecord = () =>
  z.object({
    node: z.string(),
    daemon: daemonRecord(),
    state_folder: z.string(),
    config_error: z.string().nullable(),
    projects: z.int(),
    agents: z.record(z.string(), z.int()),
    choices: z.int(),
    incidents: z.array(incidentRecord()),
  });

const stoppedRecord = () =>
  z.object({stopped: z.array(z.string()), kept_machines: z.array(machineRecord()).optional()});

const resumedRecord = () =>
  z.object({resumed: z.array(z.string()), failed: z.array(z.object({id: z.string(), reason: z.string()}))});

export const systemOperations = {
  status: operation({
    summary: 'Show the daemon and count its agents',
    route: 'GET /status',
    callers: 'anyone',
    runsOn: 'node',
    input: nothing,
    output: statusRecord,
  }),

  feed: operation({
    summary: 'Print what has happened, oldest first',
    route: 'GET /feed',
    callers: 'anyone',
    runsOn: 'node',
    input: () =>
      z.object({
        limit: z.int().min(1).max(10_000).default(100).describe('how many events'),
        after: z.int().min(0).optional().describe('start after this `seq`, instead of with the latest events'),
        agent: input.text(255).optional().describe("only this agent's events"),
        project: input.projectName().optional().describe("only this project's events"),
        follow: input.flag('keep printing new events (command line only)').meta({commandLineOnly: true}),
      }),
    output: () => z.array(feedEventRecord()),
  }),

  up: operation({
    summary: 'Start the daemon and resume the agents that `down` stopped',
    route: 'POST /fleet/up',
    callers: 'operator',
    runsOn: 'node',
    input: nothing,
    output: resumedRecord,
  }),

  down: operation({
    summary: 'Stop every agent, the tmux server and the daemon',
    callers: 'operator',
    runsOn: 'client',
    destructive: true,
    input: nothing,
    output: stoppedRecord,
  }),

  restart: operation({
    summary: 'Do `down`, then `up`',
    callers: 'operator',
    runsOn: 'client',
    destructive: true,
    input: nothing,
    output: resumedRecord,
  }),

  'daemon.start': operation({
    summary: 'Start the daemon, as any command does when it must',
    callers: 'operator',
    runsOn: 'client',
    input: () => z.object({foreground: input.flag('run it in this process, until a signal ends it')}),
    output: () => statusRecord().nullable(),
  }),

  'daemon.stop': operation({
    summary: 'Stop the daemon; agents keep running',
    callers: 'operator',
    runsOn: 'client',
    input: nothing,
    output: () => z.object({was_running: z.boolean()}),
  }),

  'daemon.restart': operation({
    summary: 'Replace the daemon, as after an upgrade; agents keep running',
    callers: 'operator',
    runsOn: 'client',
    input: nothing,
    output: statusRecord,
  }),

  'config.validate': operation({
    summary: "Check config.yaml, and the current repository's .cacophony/project.yaml",
    callers: 'anyone',
    runsOn: 'client',
    command: {positional: ['file']},
    input: () =>
      z.object({
        file: input.path().optional().describe('check only this file'),
        strict: input.flag('treat warnings, such as an unknown key, as errors'),
      }),
    output: () => z.object({files: z.array(z.string()), warnings: z.array(z.string())}),
  }),

  'config.show': operation({
    summary: 'Print config.yaml with every default filled in',
    callers: 'anyone',
    runsOn: 'client',
    input: nothing,
    output: () => z.record(z.string(), z.unknown()),
  }),

  doctor: operation({
    summary: 'Say what is missing or broken, and how to fix it',
    callers: 'anyone',
    runsOn: 'client',
    input: () =>
      z.object({probe: input.flag('have the tool of each driven role take a tiny turn, which costs a model request')}),
    output: () =>
      z.array(
        z.object({
          name: z.string(),
          status: z.enum(['ok', 'warning', 'problem']),
          detail: z.string(),
          fix: z.string().nullable(),
        }),
      ),
  }),

  demo: operation({
    summary: 'Try the cockpit on a sample repository with scripted agents',
    details: 'It needs no key and no network, uses a temporary state folder, and deletes it when you quit.',
    callers: 'anyone',
    runsOn: 'client',
    input: nothing,
    output: () => z.null(),
  }),

  mcp: operation({
    summary: 'Serve these commands as MCP tools, on standard input and output',
    details: "Inside an agent it offers what that agent may do. Anywhere else it has the operator's rights.",
    callers: 'anyone',
    runsOn: 'client',
    input: nothing,
    output: () => z.null(),
  }),

  'pi-extension': operation({
    summary: 'Print the path of the extension that lets a pi of your own delegate',
    details: 'Try it with `pi -e "$(caco pi-extension)"`, or keep it with `pi install "$(caco pi-extension)"`.',
    callers: 'operator',
    runsOn: 'client',
    input: nothing,
    output: () => z.object({path: z.string()}),
  }),

  completion: operation({
    summary: 'Print the completion script for a shell',
    details: 'For bash or zsh: `source <(caco completion bash)`. For fish: `caco completion fish | source`.',
    callers: 'anyone',
    runsOn: 'client',
    command: {positional: ['shell']},
    input: () => z.object({shell: z.enum(['bash', 'zsh', 'fish']).describe('the shell')}),
    output: () => z.object({text: z.string()}),
  }),

  'fleet.stop': operation({
    summary: 'Stop every agent and the terminal host, and launch nothing more',
    route: 'POST /fleet/stop',
    callers: 'operator',
    runsOn: 'node',
    destructive: true,
    command: false,
    input: nothing,
    output: stoppedRecord,
  }),

  'fleet.watch': operation({
    summary: 'Stream one `snapshot` event, then `delta` events with consecutive revisions',
    route: 'GET /events',
    callers: 'anyone',
    runsOn: 'node',
    command: false,
    input: nothing,
    output: snapshotRecord,
  }),

  'daemon.exit': operation({
    summary: 'End the daemon after this reply',
    route: 'POST /daemon/exit',
    callers: 'operator',
    runsOn: 'node',
    command: false,
    repeatable: true,
    input: nothing,
    output: daemonRecord,
  }),
};
