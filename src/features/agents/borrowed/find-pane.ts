import {resolve} from 'node:path';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {FoundPane} from '../../../platform/hosts/borrowed-host.ts';
import {findHerdrPane} from '../../../platform/hosts/herdr/borrowed-herdr.ts';
import {checkServer, inspectHerdr} from '../../../platform/hosts/herdr/program.ts';
import {findTmuxPane} from '../../../platform/hosts/tmux/borrowed-tmux.ts';

type Order = ParsedInput<'agent.register'>;

const HERDR_ID = /^(w[\dA-Z]+:p[\dA-Z]+|term_\w+)$/;
const LISTINGS = {tmux: '`tmux list-panes -a`', herdr: '`herdr pane list`'};

/** The pane that the operator has named, or else the one that they are in. */
export async function findPane(order: Order): Promise<FoundPane & {host: 'tmux' | 'herdr'}> {
  const {TMUX_PANE: inTmux, HERDR_PANE_ID: inHerdr} = order.environment;
  if (!order.pane && !order.host && inTmux && inHerdr) {
    throw new Refusal('invalid_request', 'This terminal is in both tmux and Herdr', {guidance: 'Choose with --host.'});
  }
  const id = order.pane ?? {tmux: inTmux, herdr: inHerdr, either: inTmux ?? inHerdr}[order.host ?? 'either'];
  if (!id) {
    throw new Refusal('invalid_request', 'No pane is named, and this terminal is not one', {
      guidance: `Name one from ${LISTINGS.tmux} or ${LISTINGS.herdr}.`,
    });
  }

  const host = order.host ?? (HERDR_ID.test(id) ? 'herdr' : 'tmux');
  const server = order.server?.includes('/') ? resolve(order.cwd ?? '/', order.server) : order.server;
  const found = await (host === 'tmux'
    ? findTmuxPane(server, id, order.environment)
    : findHerdrPane(await herdrSocket(server, order.environment), id));
  if (found) return {...found, host};
  throw new Refusal('pane_not_found', `That ${host} server has no pane ${id}`, {
    guidance: `${LISTINGS[host]} lists its panes. Name another server with --server.`,
  });
}

/** The client's environment says where its sessions are. It is the daemon's `herdr` that will show the pane. */
async function herdrSocket(server: string | undefined, client: Order['environment']): Promise<string> {
  const environment = {...client, PATH: process.env.PATH};
  const chosen = server ?? client.HERDR_SOCKET_PATH ?? client.HERDR_SESSION ?? 'default';
  if (!chosen.includes('/')) return (await inspectHerdr(chosen, environment)).socket;
  await checkServer(chosen, environment);
  return chosen;
}
