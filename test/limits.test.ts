import {readFileSync, rmSync, truncateSync} from 'node:fs';
import {join} from 'node:path';
import {Fleet} from './support/fleet.ts';
import {profile, saveProfile} from './support/profiles.ts';

const KIB = 1024;
/** Node 24 sets half of this aside for code, as it starts. */
const CAP_KIB = KIB * KIB;
const ENDLESS = '/dev/zero';

const past = (bytes) => 'x'.repeat(bytes + 1);
const flags = (flag, count) => Array.from({length: count}, (_, index) => `--${flag}=bd-${index}`);

let fleet;
let agent;
let daemon;

beforeAll(async () => {
  fleet = new Fleet({environment: {NODE_OPTIONS: '--max-old-space-size=256'}});
  fleet.prefix = ['/bin/sh', '-c', `ulimit -d ${CAP_KIB}; exec "$@"`, 'sh'];
  agent = await fleet.spawn('keeper', 'echo oil >lamp; echo ready; exec cat');
  await fleet.untilOutput('keeper', 'ready');
  ({daemon} = await fleet.json(['status']));
});
afterAll(() => fleet.remove());

const caco = (...args) => fleet.refusal(args);
const spawnWith = (name) => caco('agent', 'new', '--command=cat', '--profile', name);

/** Eight gigabytes that take no room. */
async function withHugeFile(path, attempt) {
  const file = fleet.write(join(fleet.stateFolder, path), '');
  truncateSync(file, 8 * KIB ** 3);
  return attempt().finally(() => rmSync(file));
}

function validate(text) {
  const file = fleet.configure(text);
  return caco('config', 'validate').finally(() => rmSync(file));
}

const attempts = {
  'A request to the daemon': () =>
    fleet.client.call('bd.create', {title: past(2 * KIB * KIB)}).catch((error) => error.body),
  "An agent's name": () => caco('agent', 'new', '--command=cat', '--name', past(64)),
  'A goal or a command': () => caco('agent', 'new', '--command', past(64 * KIB)),
  "A variable's value": () => caco('agent', 'new', '--command=cat', '--env', `LAMP=${past(64 * KIB)}`),
  'A message': () => caco('msg', 'send', 'keeper', '--file', ENDLESS),
  'A review comment': () => caco('review', 'comment', 'keeper', '--path=lamp', '--line=1', '--body', past(8 * KIB)),
  'A saved screen': () => caco('agent', 'diagnose', '--type=claude', '--screen', ENDLESS),
  'A script to check': () => caco('suggest', 'check', '--file', ENDLESS),
  "A bead's title": () => caco('bd', 'create', '--title', past(500)),
  "A bead's description": () => caco('bd', 'create', '--title=Oil', '--description', past(64 * KIB)),
  "A bead's labels": () => caco('bd', 'create', '--title=Oil', ...flags('label', 65)),
  "A bead's dependencies": () => caco('bd', 'create', '--title=Oil', ...flags('depends-on', 1001)),
  'An import': () => caco('bd', 'import', ENDLESS),
  'The issues in an import': () => {
    const list = Array.from({length: 50_001}, (_, index) => `- [ ] Step ${index}\n`).join('');
    return fleet.refusal(['bd', 'import', '-'], {input: list});
  },
  'A config file': () => withHugeFile('config.yaml', () => caco('config', 'validate')),
  'The words and signs in one': () => validate('}\n'.repeat(400_000)),
  "A profile's file": () => withHugeFile('profiles/huge.md', () => spawnWith('huge')),
  "A profile's prompt": () => {
    fleet.write(join(fleet.stateFolder, 'profiles/wordy.md'), past(64 * KIB));
    return spawnWith('wordy');
  },
  'The layers of a profile': () => {
    for (let layer = 0; layer <= 65; layer += 1) {
      saveProfile(fleet, `layer-${layer}`, profile(layer < 65 ? `mixins: [layer-${layer + 1}]` : 'type: command'));
    }
    return spawnWith('layer-0');
  },
};

const [, table] = readFileSync('docs/limits.md', 'utf8').split('\n## ');
const stated = [...table.matchAll(/^\| (.+) \| (\d.*) \|$/gm)].map(([, input, limit]) => [input, limit]);

test('each stated limit is tried, and no other', () => {
  expect(stated.map(([input]) => input)).toEqual(Object.keys(attempts));
});

test.each(stated)('%s: past %s, it is refused with that limit, and the fleet is as it was', async (input, limit) => {
  const {code, message} = await attempts[input]();
  expect(code).not.toBe('internal_error');
  expect(message.replaceAll(',', '')).toContain(limit.replaceAll(',', ''));
  expect(message.length).toBeLessThan(1000);

  expect((await fleet.client.call('status', {})).daemon.pid).toBe(daemon.pid);
  expect(await fleet.client.call('agent.list', {all: true})).toMatchObject([{pid: agent.pid}]);
  expect(await fleet.client.call('bd.list', {project: 'lighthouse'})).toEqual([]);
});

test.each([
  [
    'aliases that multiply',
    Array.from({length: 12}, (_, n) => `k${n}: &k${n} [${Array(9).fill(n ? `*k${n - 1}` : 'x')}]`).join('\n'),
  ],
  ['lists within lists', `node: ${'['.repeat(40_000)}${']'.repeat(40_000)}`],
  ['nothing but faults', '}'.repeat(99_000)],
  ['one wrong value after another', `projects: [${'1,'.repeat(30_000)}]`],
])('a config file of %s is refused in a few words', async (_, text) => {
  const {code, message} = await validate(text);
  expect(code).toBe('config_invalid');
  expect(message.length).toBeLessThan(10_000);
  expect((await fleet.client.call('status', {})).daemon.pid).toBe(daemon.pid);
});
