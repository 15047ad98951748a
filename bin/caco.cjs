#!/usr/bin/env node
'use strict';

const {loadBundle} = require('./load-bundle.cjs');

// The hook relay runs on every tool call of every agent, so it does not load the CLI.
const entry = process.argv[2] === 'hook' ? 'hook' : 'cli';

loadBundle(entry)
  .then((bundle) => bundle.entry(process.argv.slice(2)))
  .catch((error) => {
    console.error(error);
    process.exit(1);
  });
