import type {Landing} from '../../../../daemon-client/records/landing.ts';
import {isRefusal} from '../../../../daemon-client/errors.ts';
import type {Peer, Peers} from '../mesh/peers.ts';
import type {Homes} from '../projects/homes.ts';
import {inLandingOrder} from '../sharing/merged-view.ts';
import type {Forwarder} from './forwarder.ts';
import type {Addressed, Request} from './request.ts';

interface List {
  /** The node is asked, if it can be. */
  isAsked?: true;
  /** Its share, as it was last heard. */
  remembered?: (peer: Peer, input: Addressed, peers: Peers) => readonly {project: string}[];
}

/** The lists that cover every node. The feed and the projects do so by themselves. */
const LISTS: Partial<Record<Request['name'], List>> = {
  'agent.list': {
    remembered: (peer, {all, state}, peers) =>
      peers.agentsOf(peer).filter((agent) => (state ? agent.state === state : all || agent.state !== 'discarded')),
  },
  'choices.list': {remembered: ({mirror}) => mirror.parts.choices},
  'choices.rules': {remembered: ({mirror}) => mirror.parts.allow_rules},
  'landing.list': {isAsked: true, remembered: ({mirror}) => mirror.parts.landings},
  'agent.conflicts': {isAsked: true, remembered: ({mirror}) => mirror.parts.conflicts},
  'loop.list': {isAsked: true},
  'persistent.list': {isAsked: true},
  'msg.broadcast': {isAsked: true},
  watchdog: {isAsked: true},
  search: {isAsked: true},
};

export function coversEveryNode({name, input}: Request): boolean {
  return name in LISTS && input.agent === undefined;
}

export async function gather(request: Request, needs: {peers: Peers; homes: Homes; forwarder: Forwarder}) {
  const {peers, homes, forwarder} = needs;
  const {name, input, call} = request;
  const {isAsked, remembered} = LISTS[name] ?? {};
  const own = (await request.here()) as unknown[];
  const project = name === 'msg.broadcast' && !input.all ? await homes.projectOf(input, call.caller) : input.project;

  async function shareOf(peer: Peer): Promise<readonly unknown[]> {
    try {
      const asks = peer.isLive && (isAsked ?? (name === 'choices.list' && input.all));
      if (asks) return (await forwarder.forward(peer.presence.name, request, {...input, project})) as unknown[];
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
    return remembered?.(peer, input, peers).filter((item) => (project ?? item.project) === item.project) ?? [];
  }
  const all = [...own, ...(await Promise.all(peers.all().map(shareOf))).flat()];
  return name === 'landing.list' ? inLandingOrder(all as Landing[]) : all;
}
