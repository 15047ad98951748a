import type {Logger} from 'pino';
import type {Agent} from '../../../daemon-client/records/agent.ts';
import {writeJson} from '../../platform/files/write-file.ts';
import {agentFiles} from './agent-files.ts';

interface Needs {
  stateFolder: string;
  log: Logger;
  describe: (id: string) => Agent;
  isAway: (id: string) => boolean;
  publish: (change: {agents: Agent[]}) => void;
}

/** Returns a function to call for each changed agent. A burst of changes reaches clients and `agent.json` once. */
export function announcer({stateFolder, log, describe, isAway, publish}: Needs): (id: string) => void {
  const changed = new Set<string>();

  function announce(): void {
    const agents = [...changed].filter((id) => !isAway(id)).map(describe);
    changed.clear();
    if (agents.length > 0) publish({agents});
    for (const agent of agents) {
      try {
        writeJson(agentFiles(stateFolder, agent).record, agent);
      } catch (err) {
        log.warn({err, agent: agent.id}, 'agent.json could not be written');
      }
    }
  }

  return (id) => {
    if (changed.size === 0) queueMicrotask(announce);
    changed.add(id);
  };
}
