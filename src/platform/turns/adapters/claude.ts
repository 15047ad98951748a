import {hasFlag} from '../../runtimes/arguments.ts';
import {claude as runtime} from '../../runtimes/claude/index.ts';
import type {Adapter} from './adapter.ts';
import {asTask} from './adapter.ts';
import {followClaude} from './claude-stream.ts';

const STREAMS = ['--print', '--verbose', '--input-format=stream-json', '--output-format=stream-json'];
const UNTRUSTED =
  "Until this project is trusted, Claude Code's turns ignore its CLAUDE.md, settings, hooks and MCP servers.";

export const claude: Adapter = {
  program: runtime.program!,
  logIn: 'Run `claude auth login`, or `claude setup-token`.',

  async plan(launch) {
    const plan = await runtime.plan({...launch, prompt: ''});
    // With `--print` it never asks whether to trust the folder, and would run the project's hooks unasked.
    const isRestricted = !launch.trusted && !hasFlag(launch.args, '--setting-sources');
    const argv = [...plan.argv, ...STREAMS, '--permission-prompt-tool=stdio'];
    if (isRestricted) argv.push('--setting-sources=user');
    return {
      ...plan,
      argv,
      input: asTask(launch.prompt),
      warning: plan.warning ?? (isRestricted ? UNTRUSTED : undefined),
    };
  },

  follow: followClaude,
  trial: {argv: ['claude', ...STREAMS, '--no-session-persistence', '--strict-mcp-config', '--tools=']},
  isLoggedOut: async (ask) => (await ask(['auth', 'status'])).some((line) => /"loggedIn": ?false/.test(line)),
};
