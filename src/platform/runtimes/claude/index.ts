import type {Runtime} from '../runtime.ts';
import {openingQuestion} from './dialogs.ts';
import {plan} from './plan.ts';
import {readReport} from './report.ts';
import {canReopen} from './transcript.ts';

export const claude: Runtime = {
  title: 'Claude Code',
  program: {name: 'claude', install: 'npm install -g @anthropic-ai/claude-code'},
  childMarkers: ['CLAUDECODE', 'CLAUDE_CODE_ENTRYPOINT'],
  plan,
  canReopen,
  readReport,
  openingQuestion,
};
