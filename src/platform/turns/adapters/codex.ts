import {realpath} from 'node:fs/promises';
import {parseArgs} from 'node:util';
import {bridge, gateCommands, modeFlags} from '../../runtimes/bridges/codex.ts';
import {promptWithRevision} from '../../runtimes/bridges/revision.ts';
import {setsKey} from '../../runtimes/codex/arguments.ts';
import {hookArguments} from '../../runtimes/codex/hooks.ts';
import {codex as runtime} from '../../runtimes/codex/index.ts';
import {mcpArguments} from '../../runtimes/codex/mcp.ts';
import {override} from '../../runtimes/codex/toml.ts';
import {warningFor} from '../../runtimes/codex/warning.ts';
import type {Launch} from '../../runtimes/runtime.ts';
import type {Adapter} from './adapter.ts';
import {followCodex, GREETING} from './codex-session.ts';

const BYPASS = {sandbox: 'danger-full-access', approvalPolicy: 'never'};

/** The flags of Codex's terminal program that mean something to its app server too. */
const FLAGS = {
  config: {type: 'string', short: 'c', multiple: true},
  enable: {type: 'string', multiple: true},
  disable: {type: 'string', multiple: true},
  model: {type: 'string', short: 'm'},
  sandbox: {type: 'string', short: 's'},
  'ask-for-approval': {type: 'string', short: 'a'},
  'approve-for-me': {type: 'boolean'},
  'dangerously-bypass-approvals-and-sandbox': {type: 'boolean'},
  yolo: {type: 'boolean'},
  search: {type: 'boolean'},
  'no-alt-screen': {type: 'boolean'},
  'no-daemon': {type: 'boolean'},
} as const;

export const codex: Adapter = {
  program: runtime.program!,
  logIn: 'Run `codex login`.',

  async plan(launch) {
    const own = readFlags(launch.args);
    const bridged = bridge(launch);
    const argv = ['codex', 'app-server', ...hookArguments(launch.hookCommand, gateCommands(launch))];
    argv.push(...mcpArguments(launch), ...bridged.args);
    if (launch.instructions) argv.push(...override('developer_instructions', launch.instructions));
    if (launch.trusted)
      argv.push(...override('projects', {[await realpath(launch.checkout)]: {trust_level: 'trusted'}}));
    if (own.search) argv.push(...override('web_search', 'live'));
    for (const flag of ['config', 'enable', 'disable'] as const) {
      argv.push(...(own[flag] ?? []).map((value) => `--${flag}=${value}`));
    }

    const model = own.model ?? (setsKey(launch.args, /^model$/) ? undefined : launch.model);
    return {
      argv,
      input: promptWithRevision(launch),
      settings: {threadId: launch.conversation?.id, isTrusted: launch.trusted, model, ...permissionsOf(launch)},
      conversation: launch.conversation,
      environment: bridged.environment,
      warning: await warningFor(launch),
    };
  },

  follow: followCodex,
  trial: {argv: ['codex', 'app-server'], settings: {ephemeral: true, sandbox: 'read-only', approvalPolicy: 'never'}},

  // `codex login status` says no even where the configured provider needs no login.
  async isLoggedOut(ask) {
    const send = [{id: 0, ...GREETING}, {method: 'initialized'}, {id: 1, method: 'account/read', params: {}}];
    const lines = await ask(['app-server'], {send, until: /"id":1\b/});
    return lines.some((line) => line.includes('"account":null') && line.includes('"requiresOpenaiAuth":true'));
  },
};

function readFlags(args: readonly string[]) {
  const {values, tokens} = parseArgs({args: [...args], options: FLAGS, tokens: true, strict: false});
  const stray = tokens.find((token) => token.kind !== 'option' || !(token.name in FLAGS));
  if (stray) {
    const word = stray.kind === 'option' ? stray.rawName : args[stray.index];
    throw new Error(`A driven turn runs \`codex app-server\`, which cannot take ${word}. Set it with -c KEY=VALUE`);
  }
  return values as ReturnType<typeof parseArgs<{options: typeof FLAGS}>>['values'];
}

/** The operator's flags come before the profile's permissions, as in a pane. */
function permissionsOf(launch: Launch): object {
  const own = permissionsIn(launch.args);
  if (Object.values(own).some(Boolean)) return own;
  return launch.permissions === 'bypass' ? BYPASS : permissionsIn(modeFlags(launch));
}

function permissionsIn(args: readonly string[]): object {
  const flags = readFlags(args);
  if (flags.yolo || flags['dangerously-bypass-approvals-and-sandbox']) return BYPASS;
  if (flags['approve-for-me']) {
    return {sandbox: 'workspace-write', approvalPolicy: 'on-request', approvalsReviewer: 'auto_review'};
  }
  return {sandbox: flags.sandbox, approvalPolicy: flags['ask-for-approval']};
}
