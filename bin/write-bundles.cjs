'use strict';

const {hash} = require('node:crypto');
const fs = require('node:fs');
const {builtinModules} = require('node:module');
const path = require('node:path');
const esbuild = require('esbuild');
const {packageRoot, writeAtomically} = require('./files.cjs');
const {startUpSavings} = require('./start-up-savings.cjs');

/** A dynamic import of one of these files loads its bundle, so no command pays for another's code. */
const ENTRIES = {
  cli: 'src/cli/main.ts',
  hook: 'src/cli/hook.ts',
  'pane-viewer': 'src/cli/pane-viewer.ts',
  'turn-runner': 'src/cli/turn-runner.ts',
  tunnel: 'src/cli/tunnel/main.ts',
  gate: 'src/cli/gate/main.ts',
  guard: 'src/cli/guard/main.ts',
  daemon: 'src/daemon/main.ts',
  cockpit: 'src/cockpit/main.tsx',
  demo: 'src/demo/main.ts',
  'model-sdk': 'src/platform/llm/sdk/main.ts',
  nats: 'src/platform/nats/main.ts',
  mcp: 'src/integrations/mcp/main.ts',
};
const PI_EXTENSIONS = {
  'pi-extension': 'src/integrations/pi/extension.ts',
  'pi-profile-extension': 'src/integrations/pi-profile/extension.ts',
};
const NATIVE_PACKAGES = ['node-pty', '@photostructure/sqlite'];

const common = {
  absWorkingDir: packageRoot,
  bundle: true,
  write: false,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  jsx: 'automatic',
  // Its main file hides its imports from a bundler.
  alias: {'jsonc-parser': 'jsonc-parser/lib/esm/main.js'},
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: 'none',
  logLevel: 'error',
  tsconfigRaw: {compilerOptions: {verbatimModuleSyntax: true}},
};

/** Turns imports of Node's and native modules into `require` calls, since a cached script cannot import. */
const requireExternals = {
  name: 'require-externals',
  setup(build) {
    const filter = new RegExp(`^(node:.*|${[...builtinModules, ...NATIVE_PACKAGES].join('|')})$`);
    build.onResolve({filter}, ({path: name, kind}) =>
      kind === 'require-call' ? {path: name, external: true} : {path: name, namespace: 'required'},
    );
    build.onLoad({filter: /.*/, namespace: 'required'}, ({path: name}) => ({
      contents: `module.exports = require(${JSON.stringify(name)});`,
    }));
    build.onResolve({filter: /^react-devtools-core$/}, ({path: name}) => ({path: name, namespace: 'empty'}));
    build.onLoad({filter: /.*/, namespace: 'empty'}, () => ({contents: 'export default {};'}));
  },
};

const linkBundles = {
  name: 'link-bundles',
  setup(build) {
    build.onResolve({filter: /\/main\.tsx?$/}, ({path: specifier, resolveDir, kind}) => {
      const file = path.relative(packageRoot, path.resolve(resolveDir, specifier));
      const name = Object.keys(ENTRIES).find((entry) => ENTRIES[entry] === file);
      return kind === 'dynamic-import' && name ? {path: name, namespace: 'bundle'} : undefined;
    });
    build.onLoad({filter: /.*/, namespace: 'bundle'}, ({path: name}) => ({
      contents: `export const entry = (await cacoBundle.load('${name}')).entry;`,
    }));
  },
};

async function bundleEntry(file) {
  const {outputFiles} = await esbuild.build({
    ...common,
    stdin: {contents: `import {entry} from './${file}'; cacoBundle.exports = {entry};`, resolveDir: packageRoot},
    // React's development build keeps a record of every render.
    define: {'process.env.NODE_ENV': '"production"', 'import.meta.url': '"file:///"'},
    banner: {js: '(async function (require, cacoBundle) {"use strict";'},
    footer: {js: '})'},
    plugins: [requireExternals, linkBundles, ...startUpSavings],
  });
  return inAscii(outputFiles[0].text);
}

/** esbuild leaves regular expressions as they are, and one wide character makes V8 hold the whole source at twice its size. */
function inAscii(source) {
  return source.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

async function bundlePiExtension(file) {
  const {outputFiles} = await esbuild.build({...common, entryPoints: [file], plugins: startUpSavings});
  return outputFiles[0].text;
}

async function writeBundles(folder) {
  const names = [...Object.keys(ENTRIES), ...Object.keys(PI_EXTENSIONS)];
  const texts = await Promise.all([
    ...Object.values(ENTRIES).map(bundleEntry),
    ...Object.values(PI_EXTENSIONS).map(bundlePiExtension),
  ]);
  await esbuild.stop();

  fs.mkdirSync(folder, {recursive: true});
  for (const cache of fs.readdirSync(folder).filter((file) => file.endsWith('.cache'))) {
    fs.rmSync(path.join(folder, cache), {force: true});
  }
  names.forEach((name, index) => writeAtomically(path.join(folder, `${name}.js`), texts[index]));

  // Unless it knows them for modules, pi runs its extensions through a compiler at each start.
  writeAtomically(path.join(folder, 'package.json'), JSON.stringify({type: 'module'}));

  // Written last: its presence says that the bundles are whole.
  const {version} = require('../package.json');
  const build = {version, id: hash('sha256', texts.join('')).slice(0, 12)};
  writeAtomically(path.join(folder, 'build.json'), JSON.stringify(build));
}

module.exports = {writeBundles};
