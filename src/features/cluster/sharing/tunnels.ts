import type {Duplex} from 'node:stream';
import type {Tunnel} from '../../../../daemon-client/tunnel.ts';
import type {Peers} from '../mesh/peers.ts';
import type {Homes} from '../projects/homes.ts';

/** Opens the link that a helper on this machine asks for. */
export function openTunnel({peers, homes}: {peers: Peers; homes: Homes}, tunnel: Tunnel): Promise<Duplex> {
  if (tunnel.to === 'pane') return peers.open(tunnel.node, 'pane', tunnel);
  const {project, node} = tunnel;
  return peers.open(node ?? homes.of(project), 'git', {project, wantsWork: node !== undefined});
}
