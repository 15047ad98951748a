import type {Runtime} from '../runtime.ts';
import {openingQuestion} from './dialogs.ts';
import {plan} from './plan.ts';
import {readReport} from './report.ts';
import {canReopen} from './transcript.ts';

export const codex: Runtime = {
  title: 'Codex',
  program: {name: 'codex', install: 'npm install -g @openai/codex'},
  childMarkers: ['CODEX_THREAD_ID'],
  plan,
  canReopen,
  readReport,
  openingQuestion,
};
