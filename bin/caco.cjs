#!/usr/bin/env node
'use strict';

const {loadBundle} = require('./load-bundle.cjs');

// These run for every tool call, every pane shown, every driven turn and every fetch from another node,
// so they do not load the CLI.
const entry = ['hook', 'pane-viewer', 'turn-runner', 'tunnel'].includes(process.argv[2]) ? process.argv[2] : 'cli';

loadBundle(entry)
  .then((bundle) => bundle.entry(process.argv.slice(2)))
  .catch((error) => {
    console.error(error);
    process.exit(1);
  });
