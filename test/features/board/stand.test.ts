import {once} from 'node:events';
import {existsSync, readFileSync, rmSync} from 'node:fs';
import {createServer} from 'node:net';
import {join} from 'node:path';
import {standFindings} from '../../../src/features/board/stand/findings.ts';
import {untilResult} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {isAlive} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();

/** It serves the checkout's page, and goes on printing, which a pipe to a dead daemon would not survive. */
const SERVER = `const {readFileSync, writeFileSync} = require('fs');
const page = readFileSync('page.txt');
require('http').createServer((_, reply) => { console.log('served'); reply.setHeader('connection', 'close'); reply.end(page); })
  .listen(Number(process.argv[2]), '127.0.0.1', () => writeFileSync(process.argv[3], String(process.pid)));`;

/** It waits while `hold` exists, and starts its server with no environment, in a session of its own. */
const DEPLOY = `echo "$CACO_BEAD $CACO_COMMIT token=$CACO_TOKEN" >>"$HOME/deploys"
while [ -e "$HOME/hold" ]; do sleep 0.05; done
rm -f "$HOME/server"
setsid env -i "${process.execPath}" "$HOME/server.cjs" "$CACO_STAND_PORT" "$HOME/server" &
until [ -s "$HOME/server" ]; do sleep 0.05; done`;

async function listen(port = 0) {
  const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  await once(server, 'listening');
  return {port: server.address().port, close: () => new Promise((resolve) => server.close(resolve))};
}

async function withStand(settings = {}) {
  const fleet = makeFleet();
  const {port, close} = await listen();
  await close();
  const profiles = {
    default: {deploy: DEPLOY},
    broken: {deploy: 'yes noise | head -c 3000000; echo no such table; exit 3'},
    slow: {deploy: 'echo $$ >"$HOME/slow"; exec sleep 600', timeout_secs: 1},
  };
  fleet.configure(JSON.stringify({projects: [{name: 'lighthouse', stand: {port, profiles, ...settings}}]}));
  fleet.write(join(fleet.home, 'server.cjs'), SERVER);
  const read = (name) =>
    existsSync(join(fleet.home, name)) ? readFileSync(join(fleet.home, name), 'utf8').trim() : '';
  const call = (name, input = {}) => fleet.client.call(name, {project: 'lighthouse', ...input});

  /** An agent that holds a bead, and has committed a page with its own name. */
  async function tester(name) {
    const agent = await fleet.spawn(name, 'echo "$CACO_TOKEN" >"$CACO_RESULT_DIR/token"; exec cat');
    const as = {env: {CACO_TOKEN: await untilResult(agent, 'token'), CACO_AGENT_ID: agent.id}};
    const {id: bead} = await call('bd.create', {title: `The page of ${name}`});
    await fleet.json(['bd', 'claim', bead], as);
    fleet.commit({'page.txt': name}, agent.checkout);
    const news = async () =>
      (await fleet.client.call('msg.inbox', {agent: agent.id})).filter(({kind}) => kind === 'stand');
    return {...agent, as, bead, news, head: () => fleet.git(['rev-parse', 'HEAD'], agent.checkout)};
  }

  const status = () => call('stand.status');
  return {
    ...{fleet, port, read, call, tester, status},
    page: async () => (await fetch(`http://127.0.0.1:${port}`)).text(),
    untilStand: (state, bead = undefined) =>
      until(
        `the stand to be ${state}`,
        () => status().then((stand) => stand.state === state && stand.lease?.bead === bead && stand),
        async () => JSON.stringify(await status()),
      ),
  };
}

test('testers take the stand in turn, and each result is about the commit that was deployed', async () => {
  const {fleet, read, call, tester, page, untilStand} = await withStand();
  const [ada, bob] = [await tester('ada'), await tester('bob')];

  fleet.write(join(ada.checkout, 'draft.txt'), 'not committed');
  expect(await fleet.refusal(['stand', 'lease'], ada.as)).toMatchObject({code: 'checkout_dirty', files: ['draft.txt']});
  fleet.commit({}, ada.checkout);
  expect(await fleet.refusal(['stand', 'lease', ada.bead], bob.as)).toMatchObject({code: 'bead_not_held'});

  const lease = await fleet.json(['stand', 'lease', '--wait'], ada.as);
  expect(lease).toMatchObject({status: 'ready', bead: ada.bead, commit: ada.head(), checkout: ada.checkout});
  expect(Date.parse(lease.expires_at) - Date.now()).toBeGreaterThan(3.9 * 3600_000);
  expect(await page()).toBe('ada');
  expect(await ada.news()).toEqual([]);
  expect((await call('bd.show', {bead: ada.bead})).reason).toBe('held by ada');

  const queued = await fleet.json(['stand', 'lease'], bob.as);
  expect(queued).toMatchObject({status: 'queued', position: 1});
  expect((await fleet.json(['stand', 'lease'], bob.as)).id).toBe(queued.id);
  expect((await call('bd.show', {bead: bob.bead})).reason).toContain('waits for the stand');
  expect((await fleet.refusal(['stand', 'release', '--result', 'pass'], bob.as)).code).toBe('stand_not_ready');
  expect((await fleet.refusal(['stand', 'release', ada.bead], bob.as)).code).toBe('stand_not_held');
  expect((await fleet.refusal(['stand', 'release', '--result', 'pass'])).code).toBe('stand_not_held');

  const firstServer = Number(read('server'));
  fleet.commit({'page.txt': 'ada again'}, ada.checkout);
  fleet.commit({'page.txt': 'bob again'}, bob.checkout);
  const {stdout} = await fleet.run(['stand', 'release', '--result', 'partial', '--note', 'No footer'], ada.as);
  expect(stdout).toContain(`🔴 REJECTED ${ada.bead}`);
  expect((await call('bd.show', {bead: ada.bead})).history.at(-1)).toMatchObject({
    ...{kind: 'test', result: 'partial', text: 'No footer', on_stand: true, commit: lease.commit},
  });

  expect((await untilStand('ready', bob.bead)).lease.commit).toBe(bob.head());
  expect([isAlive(firstServer), await page()]).toEqual([false, 'bob again']);
  expect(await bob.news()).toMatchObject([{body: expect.stringContaining('The stand is ready')}]);
  expect(read('deploys')).toBe(`${ada.bead} ${lease.commit} token=\n${bob.bead} ${bob.head()} token=`);

  await call('bd.release', {bead: bob.bead});
  expect((await untilStand('free')).last).toMatchObject({bead: bob.bead, status: 'cancelled'});
  expect(isAlive(Number(read('server')))).toBe(false);
});

test('a deploy and its server outlive the daemon, and end with `stand down` and `caco down`', async () => {
  const {fleet, read, call, tester, page, untilStand} = await withStand();
  const ada = await tester('ada');
  const hold = fleet.write(join(fleet.home, 'hold'), '');
  await fleet.json(['stand', 'lease'], ada.as);
  await until('the deploy to begin', () => read('deploys'));

  await fleet.killDaemon();
  expect((await fleet.json(['stand', 'status'])).state).toBe('preparing');
  await fleet.killDaemon();
  rmSync(hold);
  await until('the server to listen', () => read('server'));
  expect([await page(), await page()]).toEqual(['ada', 'ada']);

  await fleet.json(['status']);
  await untilStand('ready', ada.bead);
  expect(read('deploys').split('\n')).toHaveLength(1);
  expect(await ada.news()).toHaveLength(1);
  expect((await call('stand.log')).text).toBe('served\nserved\n');

  expect((await fleet.refusal(['stand', 'down'], ada.as)).code).toBe('forbidden');
  const down = await fleet.json(['stand', 'down', '--reason', 'a new disk']);
  expect(down).toMatchObject({state: 'down', lease: null, queue: [{bead: ada.bead, position: 1}]});
  expect(isAlive(Number(read('server')))).toBe(false);
  expect(standFindings(down, undefined, Date.now() + 2 * 3600_000).map(({kind}) => kind)).toEqual([
    ...['stand_down', 'stand_wait'],
  ]);

  await call('stand.up');
  await untilStand('ready', ada.bead);
  expect(await page()).toBe('ada');
  await fleet.json(['down']);
  expect(isAlive(Number(read('server')))).toBe(false);
});

test('a deploy that fails, hangs or meets a foreign server frees the stand, and so does a lease that runs out', async () => {
  const {fleet, port, read, call, tester, status, untilStand} = await withStand({lease_secs: 1});
  const ada = await tester('ada');
  const lease = (...flags) => fleet.refusal(['stand', 'lease', '--wait', ...flags], ada.as);
  expect((await lease('--profile', 'nope')).guidance).toContain('default, broken, slow');

  const failure = await lease('--profile', 'broken');
  expect(failure).toMatchObject({code: 'stand_lease_ended', message: expect.stringContaining('exited with code 3')});
  expect(failure.log).toMatch(/no such table$/);
  const log = join(fleet.stateFolder, 'stand/lighthouse/deploys', `${failure.lease.id}-1/log`);
  expect(readFileSync(log).length).toBeLessThanOrEqual(1024 * 1024);

  await fleet.json(['stand', 'lease', '--profile', 'slow'], ada.as);
  const freed = await untilStand('free');
  expect(await ada.news()).toMatchObject([{body: expect.stringContaining('did not finish in 1s')}]);
  expect(isAlive(Number(read('slow')))).toBe(false);
  expect(standFindings(freed, undefined, Date.now())).toMatchObject([{kind: 'stand_deploy_failed', agent_id: ada.id}]);

  // It is this very process, which a signal would end.
  const foreign = await listen(port);
  try {
    expect((await status()).problems).toEqual([expect.stringContaining(`port ${port} is in use`)]);
    expect((await lease()).message).toContain(`port ${port} is in use`);
    expect(read('deploys')).toBe('');
  } finally {
    await foreign.close();
  }

  await fleet.json(['stand', 'lease', '--wait'], ada.as);
  await until('the lease to run out', () => !isAlive(Number(read('server'))));
  expect(await status()).toMatchObject({state: 'free', problems: [], last: {status: 'expired'}});
  expect((await fleet.refusal(['stand', 'release', '--result', 'pass'], ada.as)).code).toBe('stand_not_held');
  expect((await call('bd.show', {bead: ada.bead})).history.map(({kind}) => kind)).not.toContain('test');
});

test('a driven role ends its turn while it waits, and the stand causes its next', async () => {
  const fleet = makeFleet();
  const command = `if caco stand status | grep -q '^state *ready'; then
  caco stand release --result pass && caco bd move "$CACO_BEAD" done
else
  echo lamp >lamp.txt && git add -A && git commit -qm Lamp && caco stand lease
fi`;
  const project = {
    name: 'lighthouse',
    board: {queues: {test: {moves: {done: ['test']}}, done: {}}},
    roles: {tester: {queues: ['test'], command}},
    stand: {profiles: {default: {deploy: 'until [ -e "$HOME/go" ]; do sleep 0.05; done'}}},
  };
  fleet.configure(JSON.stringify({projects: [project]}));
  const {id: bead} = await fleet.json(['bd', 'create', '--title', 'Lamp', '--queue', 'test', '--label', 'stand']);
  const turns = () => fleet.client.call('role.turns', {role: 'tester', project: 'lighthouse'});
  const untilTurns = (wanted) =>
    until(
      `the turns to be ${wanted}`,
      async () => (await turns()).map(({status}) => status).join() === wanted,
      async () => JSON.stringify(await turns()),
    );

  await untilTurns('done');
  expect((await fleet.client.call('bd.show', {bead})).reason).toBe('waits for its deploy to the stand');
  fleet.write(join(fleet.home, 'go'), '');
  await untilTurns('done,done');
  expect((await fleet.client.call('bd.show', {bead})).queue).toBe('done');

  await fleet.json(['stand', 'down']);
  expect(await fleet.client.call('watchdog', {})).toMatchObject([{kind: 'stand_down'}]);
});
