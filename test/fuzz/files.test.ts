import {mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import fc from 'fast-check';
import {parse} from 'yaml';
import {isRefusal} from '../../daemon-client/errors.ts';
import {parseProfile} from '../../src/features/agents/profiles/profile-file.ts';
import {readIssues} from '../../src/features/board/interchange/formats/index.ts';
import {openBundle} from '../../src/features/cluster/artifacts/bundle.ts';
import {configSchema} from '../../src/platform/config/schema.ts';
import {checkYaml} from '../../src/platform/config/yaml-document.ts';
import {forAll} from '../support/seeded.ts';
import {damagedJson, damagedText} from './damage.ts';

const RUNS = 600;

const exampleIn = (page, language) =>
  new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(readFileSync(`docs/${page}.md`, 'utf8'))[1];
const asText = (sound) => damagedJson(sound).map((value) => JSON.stringify(value));

/** Each input is read, or is refused with this code. Both must happen, or the inputs prove little. */
function readsOrRefuses(inputs, code, read) {
  const outcomes = new Set();
  function attempt(input) {
    try {
      read(input);
      outcomes.add('read');
    } catch (error) {
      if (!isRefusal(error, code)) throw error;
      outcomes.add('refused');
    }
  }
  forAll([inputs], attempt, RUNS);
  expect(outcomes).toEqual(new Set(['read', 'refused']));
}

test.each(['config', 'board', 'compute', 'models', 'stand'])(
  'the config of %s.md, damaged, is read or has its line named',
  (page) => {
    const sound = exampleIn(page, 'yaml');
    function check(text) {
      const {value, errors} = checkYaml(configSchema, text, 'config.yaml');
      expect(value === undefined).toBe(errors.length > 0);
      expect(errors.filter((error) => !/^config\.yaml:\d+: ./s.test(error))).toEqual([]);
    }
    forAll([fc.oneof(damagedText(sound), asText(parse(sound)))], check, RUNS / 2);
  },
);

test('a damaged profile is read or refused', () => {
  const sound = exampleIn('profiles', 'markdown');
  const frontmatter = asText(parse(sound.split('---\n')[1])).map((json) => `---\n${json}\n---\nReview.`);
  readsOrRefuses(fc.oneof(damagedText(sound), frontmatter), 'profile_invalid', (text) => parseProfile(text, '/a/b.md'));
});

test('a damaged import is read or refused', () => {
  const comments = [{author: {login: 'keeper'}, body: 'Soon', createdAt: '2026-01-02T03:04:05Z'}];
  const fromGitHub = [{number: 7, title: 'Oil', body: 'Fill it', state: 'OPEN', labels: [{name: 'lamp'}], comments}];
  const dependencies = [{depends_on_id: 'bd-2', type: 'blocks'}];
  const bead = {id: 'bd-1', title: 'Oil', priority: 1, status: 'open', labels: ['lamp'], dependencies, comments: []};
  const inputs = fc.oneof(asText(fromGitHub), asText(bead), damagedText(exampleIn('import', 'markdown')));
  readsOrRefuses(inputs, 'import_invalid', (text) => readIssues(text));
});

test('a damaged manifest is refused, or names only files of its bundle', () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'caco-bundle-')));
  const sound = exampleIn('compute', 'json');
  const names = ['work.bundle', 'dirty.patch', 'checkout.tar.gz', 'out.log', 'run.cast', 'result.md'];
  for (const name of names) writeFileSync(join(folder, name), '');
  try {
    readsOrRefuses(fc.oneof(damagedText(sound), asText(JSON.parse(sound))), 'artifacts_invalid', (text) => {
      writeFileSync(join(folder, 'manifest.json'), text);
      const {id, files} = openBundle(folder);
      expect(id).toMatch(/^[\da-f]{16}$/);
      expect(names).toEqual(expect.arrayContaining([...files.values()]));
    });
  } finally {
    rmSync(folder, {recursive: true});
  }
});
