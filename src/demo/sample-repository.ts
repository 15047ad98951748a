import {execFileSync} from 'node:child_process';
import {join} from 'node:path';
import {writeFile} from '../platform/files/write-file.ts';

/** The demo's commits use none of the operator's hooks, keys or name. */
export const GIT_ENVIRONMENT = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_PAGER: 'cat',
  GIT_AUTHOR_NAME: 'Caco demo',
  GIT_AUTHOR_EMAIL: 'demo@example.com',
  GIT_COMMITTER_NAME: 'Caco demo',
  GIT_COMMITTER_EMAIL: 'demo@example.com',
};

export const LIGHTHOUSE_FILES = {
  'package.json': '{"name": "lighthouse", "type": "module"}\n',
  'README.md': '# Lighthouse\n\nA register of lighthouses and their keepers.\n',
  'src/login.js': `const keepers = new Map([['keeper@example.com', {station: 'North Point'}]]);

/** Finds the keeper who has this address. */
export function findKeeper(email) {
  const keeper = keepers.get(email);
  if (!keeper) throw new Error('unknown keeper');
  return keeper;
}
`,
  'src/stations.js': `export const stations = [
  {name: 'North Point', range: 18},
  {name: 'Gull Rock', range: 12},
  {name: 'South Point', range: 21},
];
`,
  'test/login.js': `import assert from 'node:assert';
import {findKeeper} from '../src/login.js';

assert.equal(findKeeper('keeper@example.com').station, 'North Point');
`,
  'check.js': `import {readdirSync} from 'node:fs';

for (const file of readdirSync('test')) {
  try {
    await import(\`./test/\${file}\`);
    console.log(\`\\x1b[32mpass\\x1b[0m test/\${file}\`);
  } catch (error) {
    console.log(\`\\x1b[31mFAIL\\x1b[0m test/\${file}: \${error.message}\`);
    process.exitCode = 1;
  }
}
`,
};

export const HARBOUR_FILES = {
  'package.json': '{"name": "harbour", "type": "module"}\n',
  'README.md': '# Harbour\n\nA register of berths and the boats in them.\n',
  'src/berths.js': "export const berths = [{name: 'Quay', depth: 4}, {name: 'Pontoon', depth: 2}];\n",
  'test/berths.js': `import assert from 'node:assert';
import {berths} from '../src/berths.js';

assert.ok(berths.every(({depth}) => depth > 0));
`,
  'check.js': LIGHTHOUSE_FILES['check.js'],
};

export function makeSampleRepository(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) writeFile(join(folder, name), text, {mode: 0o644});
  const env = {PATH: process.env.PATH, ...GIT_ENVIRONMENT};
  const git = (...args: string[]) => execFileSync('git', args, {cwd: folder, env});
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Start the register');
}
