import {mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {guardSchema} from '../../../../src/platform/config/guard-schema.ts';
import {judge} from './support.ts';

describe('guard.deny', () => {
  const guard = {deny: ['terraform destroy', {command: 'kubectl delete --context=prod*', reason: 'Use the pipeline'}]};

  test.each([
    ['terraform destroy', true],
    ['env TF_LOG=1 /opt/bin/terraform -chdir=infra "destroy" -auto-approve', true],
    ['bash -c "kubectl --context production delete pod lamp"', true],
    ['terraform "$VERB"', true],
    ['terraform plan', false],
    ['echo terraform destroy', false],
    ['kubectl delete pod lamp --context=staging', false],
  ])('%s is refused: %s', (script, isRefused) => {
    expect(judge(script, {guard}) !== undefined).toBe(isRefused);
    expect(judge(script)).toBeUndefined();
  });

  test('a refusal names the pattern and its reason', () => {
    expect(judge('kubectl delete ns a --context=prod', {guard})).toMatch(
      /guard\.deny \(kubectl .*\): Use the pipeline$/,
    );
  });

  test.each(['', '--force', 'curl | sh', 'a && b'])('the pattern %j is an error', (pattern) => {
    expect(guardSchema().safeParse({deny: [pattern]}).success).toBe(false);
  });
});

test.each([
  ['sudo apt-get install jq', undefined],
  ['git push --force-with-lease origin topic', undefined],
  ['sudo id', /raises privileges/],
  ['git push --force', /force push/],
  ['sudo apt-get install "$(sudo id)"', /raises privileges/],
])('guard.agents.allow lets through only what it names: %s', (script, cause) => {
  const guard = {agents: {allow: ['sudo apt-get', 'git push --force-with-lease']}};
  expect(judge(script, {guard})).toEqual(cause && expect.stringMatching(cause));
});

test('a known variable is judged by its value, and a secret one is not repeated', () => {
  const place = {environment: {OUT: 'dist', TOP: '/home/keeper', API_TOKEN: 'otter-slides'}};
  expect(judge('rm -rf "$OUT"', {place})).toBeUndefined();
  expect(judge('rm -rf "$TOP"', {place})).toMatch(/deletes a home folder/);
  expect(judge('sh -c "sudo login $API_TOKEN"', {place})).toMatch(/^`sudo login hidden`/);
});

test('a variable whose assignment may be skipped is judged as empty too, if the environment is known', () => {
  const place = {environment: {}};
  expect(judge('make && out=build; rm -rf "$out"', {place})).toBeUndefined();
  expect(judge('make && out=build; rm -rf "$out"/*', {place})).toMatch(/deletes the root folder/);
  expect(judge('make && out=build; rm -rf "$out"')).toMatch(/cannot be judged/);
});

test('a repository is known by its files, also behind a link or a pattern', () => {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'caco-deny-')));
  try {
    for (const folder of ['harbour/.git', 'plain']) mkdirSync(join(top, folder), {recursive: true});
    symlinkSync('harbour', join(top, 'link'));
    const isRefused = (path: string) => judge(`rm -rf ${path}`, {place: {cwd: top}}) !== undefined;
    const paths = ['harbour', 'har*', 'link/', 'link', 'plain', 'harbour/build'];
    expect(paths.filter(isRefused)).toEqual(['harbour', 'har*', 'link/']);
  } finally {
    rmSync(top, {recursive: true});
  }
});

test.each([
  ['too long', `echo ${'a'.repeat(256 * 1024)}`],
  ['too deep', `${'echo $('.repeat(5000)}${')'.repeat(5000)}`],
  ['deep in braces', `${'{ '.repeat(20_000)}true${'; }'.repeat(20_000)}`],
  ['too many words', `echo ${'{a,b}'.repeat(40)}`],
  ['a value that doubles', `a=x; ${'a=$a$a; '.repeat(60)}`],
  ['a NUL', 'ls\0'],
])('text that is past a limit is denied: %s', (_what, script) => {
  expect(judge(script)).toMatch(/cannot be judged/);
});

test('a long ordinary script passes', () => {
  expect(judge('mkdir -p out && grep -c lamp "src/$name.txt" >out/count\n'.repeat(1000))).toBeUndefined();
});
