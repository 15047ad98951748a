import {DaemonClient} from '../../daemon-client/client.ts';
import {awaitRestart, startDaemon} from '../../daemon-client/daemon-process.ts';
import {stateFolder} from '../../daemon-client/locations.ts';
import {nodeTransport} from '../../daemon-client/node-transport.ts';
import {cacoCommand} from '../platform/installation.ts';

/** Who runs this command, and where. */
export interface Session {
  stateFolder: string;
  /** For the operator, it starts the daemon when it must. */
  client: DaemonClient;
  /** It never starts the daemon. */
  quietClient: DaemonClient;
  /** Set inside an agent. */
  token: string | undefined;
  agentId: string | undefined;
  isInteractive: boolean;
  /** For a command that runs in the client, to pass on. */
  requestId?: string | undefined;
}

export function openSession(node?: string): Session {
  const folder = stateFolder();
  const token = process.env.CACO_TOKEN || undefined;
  const options = {stateFolder: folder, transport: nodeTransport, token, node};
  const quietClient = new DaemonClient(options);
  const whenAway = token
    ? {beforeRepeat: () => awaitRestart(quietClient)}
    : {startDaemon: () => startDaemon(folder, cacoCommand)};
  return {
    stateFolder: folder,
    client: new DaemonClient({...options, ...whenAway}),
    quietClient,
    token,
    agentId: token && process.env.CACO_AGENT_ID,
    get isInteractive() {
      return Boolean(process.stdout.isTTY && process.stdin.isTTY);
    },
  };
}
