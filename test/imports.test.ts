import {readdirSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import ts from 'typescript';

/** Lowest first. A feature may import only those before it. */
const FEATURES = [
  'checkouts',
  'agents',
  'activity',
  'history',
  'messages',
  'landing',
  'lineage',
  'board',
  'delegation',
  'supervision',
  'suggest',
  'backup',
  'cluster',
];

const featureLayers = FEATURES.map((name) => `src/features/${name}`);
const BELOW_FEATURES = ['daemon-client', 'src/platform', 'src/features/feature.ts'];

/** What each layer may import besides itself. */
const ALLOWED = {
  'daemon-client': [],
  hooks: ['daemon-client'],
  components: ['hooks', 'daemon-client'],
  'src/platform': [],
  'src/cockpit': ['components', 'hooks', 'daemon-client', 'src/platform/installation.ts'],
  'src/cli': ['daemon-client', 'src/platform', 'bin'],
  'src/demo': ['daemon-client', 'src/platform'],
  'src/integrations': ['daemon-client'],
  'src/daemon': ['src/features', 'daemon-client', 'src/platform'],
  'src/features/feature.ts': BELOW_FEATURES,
  ...Object.fromEntries(
    featureLayers.map((layer, index) => [layer, [...BELOW_FEATURES, ...featureLayers.slice(0, index)]]),
  ),
};

/** These start another bundle, and must do so with a dynamic import. */
const LAUNCHES = {
  'src/cli': ['src/daemon/main.ts', 'src/cockpit/main.tsx', 'src/demo/main.ts', 'src/integrations/mcp/main.ts'],
  'src/demo': ['src/cockpit/main.tsx'],
};

const DRAWING_LAYERS = ['hooks', 'components', 'src/cockpit'];
const DRAWING_PACKAGES = /^(react|ink|zustand|@xterm)/;

const isIn = (file, layer) => file === layer || file.startsWith(`${layer}/`);

function violations(file, text) {
  const layer = Object.keys(ALLOWED).find((candidate) => isIn(file, candidate));
  if (!layer) return [`${file} is in no layer`];

  const isAllowed = ({fileName: specifier, pos}) => {
    if (!specifier.startsWith('.')) return DRAWING_LAYERS.includes(layer) || !DRAWING_PACKAGES.test(specifier);
    const target = join(dirname(file), specifier);
    if (LAUNCHES[layer]?.includes(target)) return text.slice(0, pos).endsWith('import(');
    return [layer, ...ALLOWED[layer]].some((allowed) => isIn(target, allowed));
  };
  const {importedFiles} = ts.preProcessFile(text);
  return importedFiles.filter((found) => !isAllowed(found)).map(({fileName}) => `${file} imports ${fileName}`);
}

test('imports point one way', () => {
  const files = ['components', 'daemon-client', 'hooks', 'src']
    .flatMap((folder) => readdirSync(folder, {recursive: true}).map((name) => join(folder, name)))
    .filter((file) => /\.tsx?$/.test(file));
  expect(files.length).toBeGreaterThan(100);
  expect(files.flatMap((file) => violations(file, readFileSync(file, 'utf8')))).toEqual([]);
});

test.each([
  ['src/features/checkouts/x.ts', "import type {X} from '../agents/rows.ts';"],
  ['src/daemon/x.ts', "import {useState} from 'react';"],
  ['src/cli/x.ts', "import {entry} from '../daemon/main.ts';"],
  ['hooks/x.ts', "await import('../components/app.tsx');"],
  ['src/features/unlisted/x.ts', ''],
])('a wrong direction from %s is noticed', (file, text) => {
  expect(violations(file, text)).toHaveLength(1);
});
