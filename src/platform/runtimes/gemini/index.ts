import {unenforced} from '../bridges/gemini.ts';
import type {Runtime} from '../runtime.ts';
import {plan} from './plan.ts';
import {canReopen} from './transcript.ts';

/** It takes hooks only from its user's and the project's settings, so all that Caco knows comes from its terminal. */
export const gemini: Runtime = {
  title: 'Gemini CLI',
  program: {name: 'gemini', install: 'npm install -g @google/gemini-cli'},
  childMarkers: ['GEMINI_CLI', 'GEMINI_CLI_NO_RELAUNCH'],
  plan: (launch) => Promise.resolve(launch).then(plan),
  unenforced,
  canReopen,
  readReport: () => ({}),
};
