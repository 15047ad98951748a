import {DaemonClient} from '../../../daemon-client/client.ts';
import {awaitRestart} from '../../../daemon-client/daemon-process.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import {nodeTransport} from '../../../daemon-client/node-transport.ts';
import {build} from '../../platform/installation.ts';
import {currentFolder} from '../../platform/process/current-folder.ts';
import type {Session} from '../session.ts';

/** It never resolves, since nothing may be printed after it. The process ends with its input and its last answer. */
export async function serveMcp(session: Session): Promise<never> {
  const {stateFolder, token, agentId} = session;
  // Some clients hide variables that look like secrets from their servers, which would make an agent the operator.
  if (!token && process.env.CACO_AGENT_ID) {
    throw new Refusal('unauthorized', '`caco mcp` was started inside an agent, but without CACO_TOKEN', {
      guidance: "Have the client pass that variable on. For the operator's tools, unset CACO_AGENT_ID.",
    });
  }
  const client = token
    ? new DaemonClient({
        stateFolder,
        token,
        transport: nodeTransport,
        startDaemon: () => awaitRestart(session.quietClient),
      })
    : session.client;

  const {entry} = await import('../../integrations/mcp/main.ts');
  await entry({version: build.version, isAgent: Boolean(token), agentId, client, currentFolder});
  return new Promise(() => undefined);
}
