// Runs a TypeScript file on any supported Node: node scripts/run-typescript.js FILE [ARGS]

import {basename, resolve} from 'node:path';
import {pathToFileURL} from 'node:url';
import {build} from 'esbuild';

const [file] = process.argv.splice(2, 1);
const outfile = resolve('.cache', `${basename(file)}.mjs`);
await build({entryPoints: [file], outfile, bundle: true, packages: 'external', platform: 'node', format: 'esm'});
await import(pathToFileURL(outfile).href);
