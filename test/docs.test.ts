import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import * as z from 'zod';
import {keyProblems} from '../hooks/actions/index.ts';
import {referencePages} from '../scripts/reference/index.ts';
import {configSchema} from '../src/platform/config/schema.ts';
import {checkYaml} from '../src/platform/config/yaml-document.ts';

const read = (path) => readFileSync(path, 'utf8');
const guides = readdirSync('docs').filter((name) => name.endsWith('.md'));
const pages = ['README.md', 'CONTRIBUTING.md', ...guides.map((name) => `docs/${name}`)];

function anchorsOf(path) {
  const headings = [...read(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

function keysOf(schema) {
  const properties = Object.entries((schema.items ?? schema).properties ?? {});
  return properties.flatMap(([key, inner]) => [key, ...keysOf(inner)]);
}

test.each(Object.keys(referencePages))('%s is what `npm run docs` writes', (path) => {
  expect(read(path)).toBe(referencePages[path]());
});

test.each(pages)('the links of %s lead somewhere', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the config page names every key, and its example is valid', () => {
  const page = read('docs/config.md');
  const keys = keysOf(z.toJSONSchema(configSchema, {io: 'input'}));
  expect(keys.filter((key) => !new RegExp(`[\`.]${key}[\`.[]`).test(page))).toEqual([]);

  const {value, errors, warnings} = checkYaml(configSchema, /```yaml\n(.*?)```/s.exec(page)[1], 'the example');
  expect([...errors, ...warnings, ...keyProblems(value.cockpit.keys)]).toEqual([]);
});
