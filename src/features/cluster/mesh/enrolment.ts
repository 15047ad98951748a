import {isIPv6} from 'node:net';
import {join} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import {findServer, INSTALL_SERVER, NatsServer} from '../../../platform/nats/server.ts';
import {newToken} from '../../agents/tokens.ts';
import type {Shared} from '../below.ts';
import {clusterFolder, configuredAddress, storedMembership, storeMembership, type Membership} from './membership.ts';

const USUAL_PORT = 4222;
const POLL_MS = 20;
/** How long the others get to answer a node that has just connected: any of them, and one that is expected. */
const GREETING_MS = {any: 250, known: 1500};
const SETTLE_MS = 3000;
const FIRST_CONNECTION_MS = 15_000;

type Needs = Pick<Shared, 'stateFolder' | 'config' | 'feed' | 'mesh' | 'peers'>;

/** Which cluster this node is in: the one that config.yaml names, or else the one that it started or joined. */
export class Enrolment {
  /** A call that is the daemon's first waits for this, so that it does not find the others missing. */
  settled: Promise<void> = Promise.resolve();
  readonly #needs: Needs;
  readonly #server: NatsServer;
  readonly #turns = new KeyedQueue();
  #followed: string | undefined;

  constructor(needs: Needs) {
    this.#needs = needs;
    this.#server = new NatsServer(join(clusterFolder(needs.stateFolder), 'broker'));
  }

  get membership(): Membership | undefined {
    return this.#needs.config.current.cluster ? undefined : storedMembership(this.#needs.stateFolder);
  }

  /** Makes the connection agree with the config and the stored membership. */
  follow(): void {
    const {stateFolder, config, mesh, peers} = this.#needs;
    const {cluster} = config.current;
    const {membership} = this;
    const wanted = JSON.stringify(cluster ?? membership) as string | undefined;
    const isChange = wanted !== this.#followed;
    this.#followed = wanted;
    if (isChange && mesh.url) void mesh.part('left');
    if (wanted === undefined) for (const peer of peers.all()) peers.forget(peer);
    if (!isChange || wanted === undefined) return;

    if (cluster) mesh.join({url: cluster.url, prepare: () => configuredAddress(stateFolder, cluster)});
    else if (membership) mesh.join({url: membership.url, prepare: () => this.#withServer(membership)});
    this.settled = this.#settle(SETTLE_MS);
  }

  init({listen, port}: ParsedInput<'cluster.init'>): Promise<Membership> {
    return this.#turns.run('', async () => {
      const {membership} = this;
      const {server} = membership ?? {};
      const isRepeat = server && (listen ?? server.host) === server.host && (port ?? server.port) === server.port;
      if (membership && isRepeat) return membership;
      this.#refuseIfMember();
      refuseUnlessServable(listen);

      const [host, token] = [listen ?? '127.0.0.1', newToken()];
      const ca = listen && (await this.#server.certify(listen).catch(noCertificate));
      const settings = {host, port: port ?? USUAL_PORT, token, usesTls: Boolean(ca)};
      const url = `${ca ? 'tls' : 'nats'}://${isIPv6(host) ? `[${host}]` : host}:${settings.port}`;
      return this.#enter({url, token, ca, server: settings});
    });
  }

  join(membership: Membership): Promise<Membership> {
    return this.#turns.run('', () => {
      if (this.membership?.url === membership.url && this.membership.token === membership.token) return membership;
      this.#refuseIfMember();
      return this.#enter(membership);
    });
  }

  leave(): Promise<boolean> {
    return this.#turns.run('', async () => {
      const {config, feed} = this.#needs;
      if (config.current.cluster) throw inConfig();
      if (!this.membership) return false;
      feed.append('node.left', `${config.current.node} has left the cluster`);
      await this.#exit();
      return true;
    });
  }

  /** For `caco down`. The next daemon connects again. */
  async goDown(): Promise<void> {
    const {mesh} = this.#needs;
    if (mesh.url) await mesh.part('away');
    this.#followed = undefined;
    await this.#server.stop();
  }

  /** A membership that does not work is not kept. */
  async #enter(membership: Membership): Promise<Membership> {
    const {stateFolder, config, mesh, peers} = this.#needs;
    storeMembership(stateFolder, membership);
    this.follow();
    const deadline = performance.now() + FIRST_CONNECTION_MS;
    while (!mesh.broker && performance.now() < deadline) {
      if (mesh.problem && !(membership.server && (await this.#server.pid()))) break;
      await delay(POLL_MS);
    }
    await (this.settled = this.#settle(SETTLE_MS));
    if (mesh.broker && peers.namesakeBeats === 0) return membership;

    const refusal = mesh.broker
      ? new Refusal('cluster_invalid_state', `The cluster already has a node named ${config.current.node}`, {
          guidance: 'Give this machine another name, with `node: NAME` in config.yaml.',
        })
      : noBroker(membership, (membership.server && this.#server.lastWords()) ?? mesh.problem ?? 'it does not answer');
    await this.#exit();
    throw refusal;
  }

  async #exit(): Promise<void> {
    const {stateFolder, mesh, peers} = this.#needs;
    storeMembership(stateFolder, undefined);
    await mesh.part('left');
    peers.namesakeBeats = 0;
    this.follow();
    await this.#server.remove();
  }

  async #withServer(membership: Membership): Promise<Membership> {
    if (membership.server) await this.#server.start(membership.server);
    return membership;
  }

  async #settle(limitMs: number): Promise<void> {
    const {mesh, peers} = this.#needs;
    const deadline = performance.now() + limitMs;
    const isTrying = () => mesh.url && !mesh.broker && (!mesh.problem || this.membership?.server);
    while (isTrying() && performance.now() < deadline) await delay(POLL_MS);

    const since = performance.now();
    const isEarly = () => {
      const waited = performance.now() - since;
      if (peers.all().length === 0) return waited < GREETING_MS.any;
      return peers.all().some(({isLive, watch}) => !isLive && waited < (watch ? limitMs : GREETING_MS.known));
    };
    while (mesh.broker && isEarly()) await delay(POLL_MS);
  }

  #refuseIfMember(): void {
    if (this.#needs.config.current.cluster) throw inConfig();
    if (!this.membership) return;
    throw new Refusal('cluster_invalid_state', `This node is in the cluster at ${this.membership.url}`, {
      guidance: 'Run `caco cluster leave` first.',
    });
  }
}

function refuseUnlessServable(listen: string | undefined): void {
  if (listen === '0.0.0.0' || listen === '::') {
    throw new Refusal('invalid_request', `The other machines cannot connect to ${listen}`, {
      guidance: 'Give the name or the address by which they reach this one.',
    });
  }
  if (findServer(process.env)) return;
  throw new Refusal('runtime_not_found', 'nats-server is not installed', {
    guidance: `Install it with \`${INSTALL_SERVER}\`. Only this machine needs it.`,
  });
}

function noCertificate(error: unknown): never {
  throw new Refusal('cluster_unavailable', `openssl could not make a certificate: ${messageOf(error)}`, {
    guidance: 'Install openssl, and try again.',
  });
}

function noBroker({url, server}: Membership, why: string): Refusal {
  if (server) {
    return new Refusal('cluster_unavailable', `nats-server could not serve ${url}: ${why}`, {
      guidance: 'If the port is taken, choose another with --port. --listen must be an address of this machine.',
    });
  }
  const guidance = 'Run `caco cluster init` on the first machine, and copy its command.';
  return /authoriz/i.test(why)
    ? new Refusal('cluster_unauthorized', `The broker at ${url} refused the token`, {guidance})
    : new Refusal('cluster_unavailable', `The broker at ${url} is out of reach: ${why}`, {
        guidance: `${guidance} Without --listen, it serves only its own machine.`,
      });
}

function inConfig(): Refusal {
  return new Refusal('cluster_invalid_state', 'config.yaml puts this node in a cluster', {
    guidance: 'Remove `cluster` from it to leave that one.',
  });
}
