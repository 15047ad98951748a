import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {rmSync, symlinkSync} from 'node:fs';
import {connect, createServer} from 'node:net';
import {join} from 'node:path';
import which from 'which';
import {until} from './until.ts';

export const NATS_SERVER = which.sync('nats-server', {path: `${process.env.PATH}:/usr/sbin`, nothrow: true});

/** A test that needs `nats-server`. Without one it is skipped by name, except in CI, where it fails. */
export function withBroker(name, ...rest) {
  if (NATS_SERVER || process.env.CI) return test(name, ...rest);
  process.stderr.write(`Skipped, since nats-server is not installed: ${name}\n`);
  return test.skip(name, ...rest);
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const {port} = server.address();
  await once(server.close(), 'close');
  return port;
}

export function brokerAnswers(port) {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1').on('error', () => resolve(false));
    socket.on('data', () => resolve(Boolean(socket.destroy())));
  });
}

/** A real server on loopback, which the test runs itself, until this fleet is removed. */
export async function ownBroker(fleet, flags = ['--jetstream']) {
  const port = await freePort();
  const store = join(fleet.folder, 'broker');
  let child;
  const broker = {
    port,
    store,
    url: `nats://127.0.0.1:${port}`,
    async start() {
      const args = ['--addr', '127.0.0.1', '--port', String(port), '--store_dir', store, ...flags];
      child = spawn(NATS_SERVER, args, {stdio: 'ignore', env: {}});
      await until('the broker to listen', () => brokerAnswers(port));
    },
    async kill({losingItsStore = false} = {}) {
      if (child.kill('SIGKILL')) await once(child, 'exit');
      if (losingItsStore) rmSync(store, {recursive: true, force: true});
    },
  };
  fleet.lastCleanUps.push(() => broker.kill());
  await broker.start();
  return broker;
}

/** Writes a node's config.yaml: its name and its cluster, and these settings. */
export function configureNode(fleet, settings = {}) {
  const agents = {stop_grace_secs: 0, ...settings.agents};
  fleet.configure(JSON.stringify({node: fleet.node, cluster: fleet.cluster, ...settings, agents}));
}

/** Only the first has a repository, and the others' commands run in a plain folder. */
function namedFleets(newFleet, names) {
  return names.map((node, index) => {
    const fleet = Object.assign(newFleet({environment: {SET_ON: node}}), {node});
    if (index > 0) rmSync(join(fleet.repository, '.git'), {recursive: true});
    return fleet;
  });
}

/** Nodes whose config names a broker of the test's. They have not been started. */
export async function configuredFleets(newFleet, names, settings = {}) {
  const fleets = namedFleets(newFleet, names);
  const broker = await ownBroker(fleets.at(-1));
  for (const fleet of fleets) configureNode(Object.assign(fleet, {cluster: {url: broker.url}}), settings);
  return {broker, fleets};
}

export async function runningFleets(newFleet, names, settings = {}) {
  const {broker, fleets} = await configuredFleets(newFleet, names, settings);
  await Promise.all(fleets.map((fleet) => fleet.json(['daemon', 'start'])));
  await untilAllMeet(fleets);
  return {broker, fleets};
}

/** Nodes of a cluster that the first has made with `cluster init`. */
export async function joinedFleets(newFleet, names, flags = []) {
  const fleets = namedFleets(newFleet, names);
  const [first, ...others] = fleets;
  fleets.forEach((fleet) => configureNode(fleet));
  symlinkSync(NATS_SERVER, join(first.bin, 'nats-server'));
  first.allowProgram('openssl');
  const {join_command: command} = await first.json(['cluster', 'init', '--port', String(await freePort()), ...flags]);
  await Promise.all(others.map((fleet) => fleet.json(command.split(' ').slice(1))));
  await untilAllMeet(fleets);
  return fleets;
}

export async function untilAllMeet(fleets) {
  for (const fleet of fleets) {
    for (const {node} of fleets) await untilNode(fleet, node, ({unreachable_since: since}) => since === null);
  }
}

export function untilNode(fleet, name, check) {
  const find = async () => (await fleet.client.call('node.list', {})).find((node) => node.name === name && check(node));
  return until(`${fleet.node} to see ${name} so`, find, async () =>
    JSON.stringify(await fleet.client.call('cluster.status', {})),
  );
}

/** As the list has it, for which the agent's node is not asked. */
export function untilListed(fleet, name, check) {
  const list = () => fleet.client.call('agent.list', {all: true});
  const find = async () => (await list()).find((agent) => agent.name === name && check(agent));
  return until(`${name} to be listed so`, find, async () => JSON.stringify(await list()));
}

/** The texts of one node's events, as this node's feed has them. */
export async function feedOf(fleet, node) {
  const events = await fleet.client.call('feed', {limit: 1000});
  return events.filter((event) => event.node === node).map(({at, text}) => `${at} ${text}`);
}

/** Resolves once each node has every event of each, in order and once. */
export async function untilFeedsAgree(fleets) {
  const views = () => Promise.all(fleets.map((fleet) => Promise.all(fleets.map(({node}) => feedOf(fleet, node)))));
  const agree = async () => new Set((await views()).map((view) => JSON.stringify(view))).size === 1;
  await until('the feeds to agree', agree, async () => JSON.stringify(await views(), null, 1));
}
