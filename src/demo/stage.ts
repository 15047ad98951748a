import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {delimiter, dirname, join} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {DaemonClient} from '../../daemon-client/client.ts';
import {startDaemon, stopDaemon} from '../../daemon-client/daemon-process.ts';
import {isRefusal} from '../../daemon-client/errors.ts';
import {nodeTransport} from '../../daemon-client/node-transport.ts';
import {writeFile} from '../platform/files/write-file.ts';
import {cacoCommand} from '../platform/installation.ts';
import {DEFINITIONS, orchestratorScene} from './delegation-scene.ts';
import {HARBOUR_FILES, LIGHTHOUSE_FILES, makeSampleRepository} from './sample-repository.ts';
import {sampleComment, scenes} from './scenes.ts';
import {prepareTeam, teamConfig} from './team-stage.ts';
import {TEAM_PROJECT} from './team.ts';

/** Minutes are cut to seconds, so that the stuck agent is noticed and nudged while the operator watches. */
const CONFIG = `node: demo
agent_defaults: {type: command, profile: scripted}
agents: {stale_after_secs: 8, remediation: {enabled: true, cooldown_secs: 3}}
suggest: {default_n: 10}
projects:
  - name: lighthouse
    integration: {check: node check.js, approval: auto}
`;
const BANNER = 'demo: the agents are scripted. 5 suggests what to do. 4 shows a team';
const COMMENT_TRIES = 60;
const PROFILES = {scripted: 'Follows a script.', ...DEFINITIONS};

const profile = (description: string) =>
  `---\ndescription: ${description}\ntype: command\ncommand: exec caco __scripted-agent\n---\n`;

/** The line is there once its agent has written it. If it never is, the demo goes without. */
async function leaveComment(daemon: DaemonClient): Promise<void> {
  for (let tries = 0; tries < COMMENT_TRIES; tries += 1) {
    await delay(1000, undefined, {ref: false});
    if (await daemon.call('review.comment', sampleComment).catch(() => undefined)) return;
  }
}

/** Runs the cockpit on a daemon, a repository and agents of its own, and then removes them all. */
export async function runDemo(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'caco-demo-'));
  const [stateFolder, cwd] = [join(folder, 'state'), join(folder, 'lighthouse')];
  const teamFolder = join(folder, TEAM_PROJECT);
  const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);
  const environment = {...process.env, PATH, CACOPHONY_DIR: stateFolder, CACO_TOKEN: ''};
  const daemon = new DaemonClient({
    stateFolder,
    transport: nodeTransport,
    startDaemon: () => startDaemon(stateFolder, cacoCommand),
  });
  // A signal skips what is still to come, but never the cleaning up.
  let isInterrupted = false;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => (isInterrupted = true));

  try {
    makeSampleRepository(cwd, LIGHTHOUSE_FILES);
    makeSampleRepository(teamFolder, HARBOUR_FILES);
    writeFile(join(stateFolder, 'config.yaml'), CONFIG + teamConfig(PATH));
    for (const [name, about] of Object.entries(PROFILES))
      writeFile(join(stateFolder, 'profiles', `${name}.md`), profile(about));
    for (const scene of [...scenes, orchestratorScene]) {
      const {name, goal} = scene;
      await daemon.call('agent.new', {
        name,
        goal,
        orchestrate: scene === orchestratorScene,
        cwd,
        environment,
        async: true,
      });
    }
    // What goes on in the background must not start the daemon again once the demo is over.
    const stagehand = new DaemonClient({stateFolder, transport: nodeTransport});
    void leaveComment(stagehand);
    const board = {project: TEAM_PROJECT, onOpen: prepareTeam(stagehand, teamFolder)};
    const {entry: cockpit} = await import('../cockpit/main.tsx');
    if (!isInterrupted) await cockpit.open({stateFolder, cwd, environment, banner: BANNER, board});
  } finally {
    // A daemon that could not start has no agents, and its own error is the one to show.
    await daemon.call('fleet.stop', {}).catch((error: unknown) => {
      if (!isRefusal(error, 'daemon_start_failed')) throw error;
    });
    await stopDaemon(stateFolder);
    rmSync(folder, {recursive: true, force: true, maxRetries: 5});
  }
}
