import type {DaemonClient} from '../../daemon-client/client.ts';
import {TEAM_PROJECT, teamScenes} from './team.ts';

/** An entry of `projects`. The team has a repository of its own, where each landing waits for the operator. */
export function teamConfig(PATH: string): string {
  const role = (queue: string, workers = 1) =>
    JSON.stringify({queues: [queue], workers, type: 'command', command: 'exec caco __scripted-agent', env: {PATH}});
  return `  - name: ${TEAM_PROJECT}
    integration: {check: node check.js, approval: operator}
    board:
      default_queue: inbox
      queues:
        inbox: {moves: {dev: plan}}
        dev: {moves: {test: commit}}
        test: {moves: {review: test, dev: reason}}
        review: {moves: {verified: [approval, still_tested], dev: reason}}
        verified: {kind: landing}
    roles:
      developer: ${role('dev', 2)}
      tester: ${role('test')}
      reviewer: ${role('review')}
`;
}

/** Writes down the team's beads, and returns the function that sets it to work: it waits until it is watched. */
export function prepareTeam(daemon: DaemonClient, repository: string): () => Promise<void> {
  const written = writeBeads(daemon, repository);
  // A failure is shown when the board is.
  written.catch(() => undefined);
  return async () => {
    for (const [index, bead] of (await written).entries()) {
      const plan = teamScenes[index]?.plan;
      if (!plan) continue;
      await daemon.call('bd.note', {project: TEAM_PROJECT, bead, kind: 'plan', text: plan});
      await daemon.call('bd.move', {project: TEAM_PROJECT, bead, queue: 'dev'});
    }
  };
}

async function writeBeads(daemon: DaemonClient, repository: string): Promise<string[]> {
  const {name: project} = await daemon.call('project.add', {repository});
  const ids: string[] = [];
  for (const {title, description, priority, label, after} of teamScenes) {
    const dependencies = after === undefined ? [] : ids.slice(after, after + 1);
    const order = {project, title, description, priority, label, depends_on: dependencies};
    ids.push((await daemon.call('bd.create', order)).id);
  }
  return ids;
}
