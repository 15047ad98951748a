import {unenforced} from '../bridges/claude.ts';
import type {Runtime} from '../runtime.ts';
import {plan} from './plan.ts';
import {readReport} from './report.ts';
import {canReopen} from './transcript.ts';

export const claude: Runtime = {
  title: 'Claude Code',
  program: {name: 'claude', install: 'npm install -g @anthropic-ai/claude-code'},
  childMarkers: [
    'AI_AGENT',
    'CLAUDECODE',
    'CLAUDE_CODE_CHILD_NOTES_DIR',
    'CLAUDE_CODE_CHILD_SESSION',
    'CLAUDE_CODE_ENTRYPOINT',
    'CLAUDE_CODE_EXECPATH',
    'CLAUDE_CODE_MESSAGING_SOCKET',
    'CLAUDE_CODE_MESSAGING_TOKEN',
    'CLAUDE_CODE_PERSONS_COREDUMP_FILTER',
    'CLAUDE_CODE_SESSION_ATTENDED',
    'CLAUDE_CODE_SESSION_ID',
    'CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS',
    'CLAUDE_EFFORT',
    'CLAUDE_ENV_FILE',
    'CLAUDE_PID',
    'CLAUDE_PROJECT_DIR',
  ],
  plan,
  unenforced,
  canReopen,
  readReport,
};
