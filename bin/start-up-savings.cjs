'use strict';

// esbuild plugins that spare each start some work of a library's, and change no result.

const fs = require('node:fs');
const {packageRoot} = require('./files.cjs');

/** string-width compiles tables of all emoji as it loads, so it loads when a text first needs it. Ink's calls come here too. */
const lazyStringWidth = {
  name: 'lazy-string-width',
  setup(build) {
    build.onResolve({filter: /^string-width$/}, ({path, kind}) =>
      kind === 'import-statement' ? {path, namespace: 'lazy'} : undefined,
    );
    build.onLoad({filter: /.*/, namespace: 'lazy'}, () => ({
      resolveDir: packageRoot,
      contents: `
        import {simpleWidth} from './daemon-client/text.ts';
        export default (text, options) =>
          (options ? undefined : simpleWidth(text)) ?? require('string-width').default(text, options);`,
    }));
  },
};

/** Where it finds a `fetch`, Yoga loads all of Node's HTTP client to read WebAssembly that it holds as a string. */
const yogaWithoutFetch = {
  name: 'yoga-without-fetch',
  setup(build) {
    build.onLoad({filter: /\/yoga-wasm-base64-esm\.js$/}, ({path}) => ({
      contents: `const fetch = undefined;\n${fs.readFileSync(path, 'utf8')}`,
    }));
  },
};

/** zod imports its English messages by themselves. Its index holds every other language. */
const zodInEnglish = {
  name: 'zod-in-english',
  setup(build) {
    build.onLoad({filter: /\/zod\/v4\/locales\/index\.js$/}, () => ({contents: 'export {};'}));
  },
};

/** undici's index loads its fetch, WebSocket, caches, mocks and HTTP/2. The cockpit uses only a pool's `request`. */
const undiciPoolAlone = {
  name: 'undici-pool-alone',
  setup(build) {
    build.onResolve({filter: /^undici$/}, ({path, importer}) =>
      importer.endsWith('undici-transport.ts') ? {path, namespace: 'pool'} : undefined,
    );
    build.onResolve({filter: /^\.\/client-h2\.js$/}, ({path}) => ({path, namespace: 'h2'}));
    build.onLoad({filter: /.*/, namespace: 'h2'}, () => ({
      resolveDir: packageRoot,
      contents: `module.exports = (...args) => require('undici/lib/dispatcher/client-h2.js')(...args);`,
    }));
    build.onLoad({filter: /.*/, namespace: 'pool'}, () => ({
      resolveDir: packageRoot,
      contents: `
        export const Pool = require('undici/lib/dispatcher/pool.js');
        Pool.prototype.request = require('undici/lib/api/api-request.js');`,
    }));
  },
};

module.exports = {startUpSavings: [lazyStringWidth, yogaWithoutFetch, zodInEnglish, undiciPoolAlone]};
