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

/** Writes down the team's beads, and resolves to the function that sets it to work on them. */
export async function prepareTeam(daemon: DaemonClient, repository: string): Promise<() => Promise<void>> {
  const {name: project} = await daemon.call('project.add', {repository});
  const ids: string[] = [];
  for (const {title, description, priority, label, after} of teamScenes) {
    const dependencies = after === undefined ? [] : ids.slice(after, after + 1);
    const order = {project, title, description, priority, label, depends_on: dependencies};
    ids.push((await daemon.call('bd.create', order)).id);
  }
  return async () => {
    for (const [index, bead] of ids.entries()) {
      const plan = teamScenes[index]?.plan;
      if (!plan) continue;
      await daemon.call('bd.note', {project, bead, kind: 'plan', text: plan});
      await daemon.call('bd.move', {project, bead, queue: 'dev'});
    }
  };
}
