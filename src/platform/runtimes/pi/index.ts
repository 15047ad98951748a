import {unenforced} from '../bridges/pi.ts';
import type {Runtime} from '../runtime.ts';
import {plan} from './plan.ts';
import {readReport} from './report.ts';
import {canReopen} from './transcript.ts';

export const pi: Runtime = {
  title: 'pi',
  program: {name: 'pi', install: 'npm install -g @earendil-works/pi-coding-agent'},
  childMarkers: [
    'AI_AGENT',
    'PI_CODING_AGENT',
    'PI_MODEL',
    'PI_PROVIDER',
    'PI_REASONING_LEVEL',
    'PI_SESSION_FILE',
    'PI_SESSION_ID',
  ],
  plan,
  unenforced,
  canReopen,
  readReport,
};
