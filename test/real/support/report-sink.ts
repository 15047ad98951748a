import {once} from 'node:events';
import {mkdtempSync, rmSync} from 'node:fs';
import {createServer} from 'node:http';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {json} from 'node:stream/consumers';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';
import {socketPath} from '../../../daemon-client/locations.ts';

export interface ReportSink {
  hookCommand: string[];
  piExtension: string;
  /** The variables by which a run's reports find their way here. */
  environment(run: string, runFolder: string): Record<string, string>;
  /** What a run has sent, oldest first. */
  payloads(run: string): unknown[];
  /** Replies to the payloads that pass this test as if a rule of the operator's covered them. */
  allow(covers: (payload: unknown) => boolean): void;
  stop(): Promise<void>;
}

const root = fileURLToPath(new URL('../../..', import.meta.url));

const HOOK = `
  import {entry} from './src/cli/hook.ts';
  await entry(['hook']);
`;

/** Stands in for the daemon at the far end of the real relay and the real pi extension. */
export async function startReportSink(): Promise<ReportSink> {
  const folder = mkdtempSync(join(tmpdir(), 'caco-sink-'));
  // These names need quoting in a shell, in JSON and in TOML, and each is part of what Codex hashes.
  const hook = join(folder, `the agent's "hook" é.mjs`);
  const piExtension = join(folder, 'pi extension.js');
  const options = {absWorkingDir: root, bundle: true, platform: 'node', format: 'esm'} as const;
  await build({...options, stdin: {contents: HOOK, resolveDir: root}, outfile: hook});
  await build({...options, entryPoints: ['src/integrations/pi/extension.ts'], outfile: piExtension});

  const received: {run: string; payload: unknown}[] = [];
  const rules: ((payload: unknown) => boolean)[] = [];
  const server = createServer(async (request, response) => {
    // The MCP server asks the daemon which tools to offer.
    if (!request.url?.endsWith('/reports')) return void response.destroy();
    const report = (await json(request)) as (typeof received)[number];
    received.push(report);
    const isAllowed = rules.some((covers) => covers(report.payload));
    response.end(JSON.stringify({ok: true, data: isAllowed ? {allow: true} : null}));
  });
  await once(server.listen(socketPath(folder)), 'listening');

  return {
    hookCommand: [process.execPath, hook],
    piExtension,
    environment: (run, runFolder) => ({
      CACOPHONY_DIR: folder,
      CACO_AGENT_ID: 'agent',
      CACO_RUN_ID: run,
      CACO_RUN_DIR: runFolder,
      CACO_TOKEN: 'dummy',
    }),
    payloads: (run) => received.filter((report) => report.run === run).map(({payload}) => payload),
    allow: (covers) => void rules.push(covers),
    async stop() {
      await once(server.close(), 'close');
      rmSync(folder, {recursive: true, force: true});
    },
  };
}
