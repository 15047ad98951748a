#!/usr/bin/env node
'use strict';

const {loadBundle} = require('./load-bundle.cjs');

// The hook relay runs on every tool call of every agent, and the viewer for each pane shown, so they do not load the CLI.
const entry = ['hook', 'pane-viewer'].includes(process.argv[2]) ? process.argv[2] : 'cli';

loadBundle(entry)
  .then((bundle) => bundle.entry(process.argv.slice(2)))
  .catch((error) => {
    console.error(error);
    process.exit(1);
  });
