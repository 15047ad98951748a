import {unenforced} from '../bridges/codex.ts';
import type {Runtime} from '../runtime.ts';
import {plan} from './plan.ts';
import {readReport} from './report.ts';
import {canReopen} from './transcript.ts';

export const codex: Runtime = {
  title: 'Codex',
  program: {name: 'codex', install: 'npm install -g @openai/codex'},
  childMarkers: [
    'CODEX_APPLY_PATCH_PRESERVE_LINE_ENDINGS',
    'CODEX_CI',
    'CODEX_MANAGED_BY_NPM',
    'CODEX_MANAGED_PACKAGE_ROOT',
    'CODEX_PERMISSION_PROFILE',
    'CODEX_SANDBOX',
    'CODEX_SANDBOX_NETWORK_DISABLED',
    'CODEX_SESSION_ID',
    'CODEX_THREAD_ID',
    'CODEX_TOOL_CALL_ID',
    'CODEX_VERSION',
  ],
  plan,
  unenforced,
  canReopen,
  readReport,
};
