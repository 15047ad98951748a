import {execFileSync} from 'node:child_process';
import {existsSync, readFileSync, symlinkSync} from 'node:fs';
import {basename, join} from 'node:path';
import {
  brokerAnswers,
  configureNode,
  feedOf,
  freePort,
  joinedFleets,
  NATS_SERVER,
  ownBroker,
  untilAllMeet,
  untilFeedsAgree,
  untilListed,
  untilNode,
  withBroker,
} from '../../support/cluster.ts';
import {filesBelow} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {isAlive} from '../../support/processes.ts';
import {natsAccount} from '../../support/nats-accounts.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

const readJson = (fleet, path) => JSON.parse(readFileSync(join(fleet.stateFolder, 'cluster', path), 'utf8'));
const brokerPid = (fleet) => readJson(fleet, 'broker/process.json').pid;
const codeOf = (invitation) => `caco1.${Buffer.from(JSON.stringify(invitation)).toString('base64url')}`;
const namesOn = async (fleet) => (await fleet.json(['node', 'list'])).map(({name}) => name);

test('one machine needs none of it, and is told what a cluster would need', async () => {
  const fleet = newFleet();
  fleet.configure('node: atlas\nprojects: [{name: lighthouse, home: elsewhere}]');
  expect(await fleet.refusal(['cluster', 'init'])).toMatchObject({
    guidance: expect.stringMatching(/install nats-server/),
  });
  expect(await fleet.refusal(['cluster', 'join', 'caco1.eyJ1cmwi'])).toMatchObject({code: 'invalid_request'});
  expect(await fleet.refusal(['@borealis', 'status'])).toMatchObject({code: 'node_not_found'});
  expect(await fleet.refusal(['node', 'drain'])).toMatchObject({code: 'cluster_invalid_state'});
  expect(await fleet.refusal(['@all', 'down'])).toMatchObject({code: 'usage'});
  expect(await fleet.json(['@all', 'cluster', 'status'])).toEqual([{node: 'atlas', ok: true, data: null}]);
  expect(await fleet.json(['bd', 'create', '--title', 'Paint'])).toMatchObject({status: 'open'});
  expect(await fleet.refusal(['agent', 'new', '--command', 'cat', '--label', 'gpu'])).toMatchObject({
    nodes: {atlas: ['it lacks the label gpu']},
  });
  expect(existsSync(join(fleet.stateFolder, 'cluster'))).toBe(false);
});

withBroker('a wrong token, a wrong certificate and a name that is taken are refused, and nothing is kept', async () => {
  const [atlas] = await joinedFleets(newFleet, ['atlas'], ['--listen', '127.0.0.1']);
  const {url, token, ca} = readJson(atlas, 'membership.json');
  const stranger = Object.assign(newFleet(), {node: 'atlas'});
  configureNode(stranger);
  const joining = (invitation) => stranger.refusal(['cluster', 'join', codeOf(invitation)]);

  expect(url).toMatch(/^tls:/);
  expect(await joining({url, ca, token: 'not-the-token'})).toMatchObject({code: 'cluster_unauthorized'});
  expect(await joining({url, token})).toMatchObject({
    code: 'cluster_unavailable',
    message: expect.stringMatching(/certificate/),
  });
  expect(await joining({url, ca, token})).toMatchObject({message: 'The cluster already has a node named atlas'});
  expect(await stranger.json(['cluster', 'status'])).toBeNull();

  configureNode(Object.assign(stranger, {node: 'borealis'}));
  const wrapped = codeOf({url, ca, token}).replace(/.{70}/g, '$&\r\n');
  expect(await stranger.json(['cluster', 'join', wrapped])).toMatchObject({connected: true, runs_broker: false});
  expect(await namesOn(atlas)).toEqual(['atlas', 'borealis']);
});

withBroker("no secret is in the broker's store, or in any node's", async () => {
  const fleets = await joinedFleets(newFleet, ['atlas', 'borealis']);
  const [atlas, borealis] = fleets;
  const {token} = readJson(atlas, 'membership.json');
  const flags = ['--node', 'borealis', '--env', 'OTHER_KEY=secret-from-a-flag', '--goal', `Use ${token}`];
  await atlas.json(['agent', 'new', '--name', 'keeper', '--command', 'exec cat', ...flags], {
    env: {API_KEY: 'secret-from-the-shell'},
  });
  await untilFeedsAgree(fleets);
  await atlas.json(['down']);

  const holding = (fleet, text) =>
    Object.entries(filesBelow(fleet.stateFolder)).flatMap(([path, all]) => (all.includes(text) ? path : []));
  const inBroker = (text) => holding(atlas, text).filter((path) => path.includes('broker/store'));
  expect(inBroker('keeper')).not.toEqual([]);
  expect(inBroker(token)).toEqual([]);
  expect(holding(atlas, 'secret-from-')).toEqual([]);
  expect(holding(borealis, 'secret-from-the-shell')).toEqual([]);
  expect(holding(borealis, 'secret-from-a-flag').map((path) => basename(path))).toEqual(['environment.json', 'env.sh']);
});

withBroker(
  'the broker outlives the daemon, is started again if it dies, and stops with `down` and `leave`',
  async () => {
    const fleets = await joinedFleets(newFleet, ['atlas', 'borealis']);
    const [atlas, borealis] = fleets;
    const first = brokerPid(atlas);
    await atlas.killDaemon();
    expect(await atlas.json(['@borealis', 'status'])).toMatchObject({node: 'borealis'});
    expect(brokerPid(atlas)).toBe(first);

    process.kill(first, 'SIGKILL');
    await until('another broker', () => brokerPid(atlas) !== first);
    await untilAllMeet(fleets);
    await atlas.spawn('near', 'exec cat', ['--node', 'atlas']);
    await atlas.json(['down']);
    await untilListed(borealis, 'near', ({state, unreachable_since: since}) => since && state === 'stopped');
    expect(isAlive(brokerPid(atlas))).toBe(false);
    await atlas.json(['up']);
    await untilAllMeet(fleets);

    await atlas.spawn('keeper', 'exec cat', ['--node', 'borealis']);
    expect(await borealis.refusal(['cluster', 'leave'])).toMatchObject({message: expect.stringContaining('keeper')});
    await borealis.json(['cluster', 'leave', '--force']);
    await until('borealis to be gone', async () => (await namesOn(atlas)).length === 1);
    expect(await atlas.json(['agent', 'list'])).toMatchObject([{name: 'near'}]);
    expect(await borealis.agent('keeper')).toMatchObject({state: 'running'});
    const last = brokerPid(atlas);
    await atlas.json(['cluster', 'leave']);
    expect(isAlive(last)).toBe(false);
  },
);

withBroker('a daemon that dies as it starts the broker leaves none that `down` would miss', async () => {
  const [atlas] = await joinedFleets(newFleet, ['atlas']);
  const {port} = readJson(atlas, 'broker/nats.conf');
  await atlas.json(['down']);
  const start = ['daemon', 'start', '--foreground'];
  expect((await atlas.run(start, {env: {CACO_FAILPOINT: 'broker.launched'}})).signal).toBe('SIGKILL');

  await atlas.json(['daemon', 'start']);
  await until('a broker to listen', () => brokerAnswers(port));
  await atlas.json(['down']);
  expect(await brokerAnswers(port)).toBe(false);
});

withBroker('a port that is taken is named, and leaves no cluster behind', async () => {
  const fleet = newFleet();
  symlinkSync(NATS_SERVER, join(fleet.bin, 'nats-server'));
  const {port} = await ownBroker(fleet, ['--auth', 'another']);
  expect(await fleet.refusal(['cluster', 'init', '--port', String(port)])).toMatchObject({
    message: expect.stringMatching(/address already in use/),
  });
  expect(await fleet.json(['cluster', 'init', '--port', String(await freePort())])).toMatchObject({connected: true});
});

withBroker('a deployment of its own is named in the config, and drift blocks nothing', async () => {
  const [atlas, borealis] = ['atlas', 'borealis'].map((node) => Object.assign(newFleet(), {node}));
  const {url} = await ownBroker(borealis, ['--jetstream', '--auth', 'the-right-token']);
  for (const fleet of [atlas, borealis]) {
    fleet.cluster = {url, token_file: 'secrets/nats'};
    fleet.write(
      join(fleet.stateFolder, 'secrets/nats'),
      fleet === atlas ? '\ufeffthe-right-token\r\n' : 'a-wrong-token',
    );
    configureNode(fleet, fleet === atlas ? {} : {herd: {max_children: 3}});
  }
  expect(await atlas.json(['cluster', 'status'])).toMatchObject({connected: true, problem: null});
  expect(await borealis.json(['cluster', 'status'])).toMatchObject({
    connected: false,
    problem: expect.stringMatching(/Authorization/i),
  });
  expect(await borealis.spawn('alone')).toMatchObject({state: 'running', placement_reason: 'fleet_fallback'});

  borealis.write(join(borealis.stateFolder, 'secrets/nats'), 'the-right-token');
  const {drift} = await untilNode(atlas, 'borealis', ({unreachable_since: since}) => !since);
  expect(drift).toEqual(['its config.yaml differs in herd']);
  expect(await atlas.json(['agent', 'status', 'alone'])).toMatchObject({node: 'borealis'});
  await until('its past to arrive', async () => (await feedOf(atlas, 'borealis')).join().includes('alone'));
  expect(await atlas.refusal(['cluster', 'leave'])).toMatchObject({code: 'cluster_invalid_state'});

  configureNode(atlas, {cluster: {url: 'nats://broker.invalid:4222'}});
  expect((await atlas.refusal(['config', 'validate'])).message).toMatch(/needs token_file/);
});

withBroker('a deployment with accounts and a certificate of its own takes creds_file and ca_file', async () => {
  const [atlas, borealis] = ['atlas', 'borealis'].map((node) => Object.assign(newFleet(), {node}));
  const [key, certificate] = ['key.pem', 'certificate.pem'].map((name) => join(borealis.folder, name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker -addext'.split(' ');
  const names = 'subjectAltName=IP:127.0.0.1,DNS:localhost';
  execFileSync('openssl', [...request, names, '-keyout', key, '-out', certificate], {stdio: 'pipe'});
  const {config, credentials} = natsAccount();
  const flags = ['--config', borealis.write('../nats.conf', config), '--tlscert', certificate, '--tlskey', key];
  const {port} = await ownBroker(borealis, ['--jetstream', '--tls', ...flags]);

  for (const fleet of [atlas, borealis]) {
    fleet.write(
      join(fleet.stateFolder, 'user.creds'),
      fleet === atlas ? credentials.replaceAll('\n', '\r\n') : credentials,
    );
    fleet.cluster = {url: `tls://127.0.0.1:${port}`, creds_file: 'user.creds', ca_file: certificate};
  }
  configureNode(atlas);
  configureNode(borealis, {cluster: {...borealis.cluster, ca_file: undefined}});
  expect(await atlas.json(['cluster', 'status'])).toMatchObject({connected: true, problem: null});
  expect(await borealis.json(['cluster', 'status'])).toMatchObject({problem: expect.stringMatching(/certificate/)});

  configureNode(borealis);
  await borealis.json(['status']);
  await until('its feed to arrive', async () => (await feedOf(atlas, 'borealis')).length > 0);
});
