import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import type {ScriptedModel} from './scripted-model.ts';

/** The real server, for the tests that run a CLI without a daemon. */
export const mcpCommand = [process.execPath, resolve('bin/caco.cjs'), 'mcp'] as const;

export interface Home {
  path: string;
  /** A whole environment: add nothing of the test's own to it. */
  environment: Record<string, string>;
  remove(): void;
}

/**
 * A fresh home folder in which each plain agent CLI talks to the scripted model. All but Gemini CLI may edit files in their
 * working folder, and each asks before a scripted `run`. Folder trust is the only first-run dialog left.
 */
export function prepareHome(model: Pick<ScriptedModel, 'url'>): Home {
  const {CACO_TEST_CACHE: cache, PATH} = process.env;
  if (!cache || !PATH) throw new Error('Start these tests with `npm run test:real`, which keeps them off the network.');

  // Under /tmp, Codex would not link its own tools, and its sandbox would let it write anywhere in the folder.
  const path = mkdtempSync(join(cache, 'home-'));
  const environment: Record<string, string> = {HOME: path, PATH, LANG: 'C.UTF-8', SHELL: '/bin/bash'};
  for (const setUp of [git, claude, codex, pi, gemini].map((program) => program(model.url))) {
    Object.assign(environment, setUp.variables);
    for (const [name, content] of Object.entries(setUp.files)) {
      mkdirSync(dirname(join(path, name)), {recursive: true});
      writeFileSync(join(path, name), typeof content === 'string' ? content : JSON.stringify(content));
    }
  }
  return {path, environment, remove: () => rmSync(path, {recursive: true, force: true, maxRetries: 10})};
}

interface SetUp {
  variables?: Record<string, string>;
  files: Record<string, string | object>;
}

function git(): SetUp {
  return {files: {'.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n'}};
}

function claude(url: string): SetUp {
  return {
    variables: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_TELEMETRY: '1',
    },
    files: {
      '.claude.json': {hasCompletedOnboarding: true, hasSeenAutoDefaultNudge: true},
      '.claude/settings.json': {permissions: {defaultMode: 'acceptEdits', ask: ['Bash']}},
    },
  };
}

function codex(url: string): SetUp {
  // Codex's newer models use a tool format that aimock lacks. Without the `tui` line, it writes notes to this file.
  const config = `
    model = "gpt-5.5"
    model_provider = "scripted"
    check_for_update_on_startup = false
    analytics.enabled = false
    feedback.enabled = false
    features = {plugins = false, apps = false, daemon_updates = false, default_mode_request_user_input = true}
    suppress_unstable_features_warning = true
    notice.model_migrations = {"gpt-5.5" = "gpt-6-sol"}
    tui = {screen_reader_detection_done = true, show_tooltips = false}

    [model_providers.scripted]
    name = "scripted"
    base_url = "${url}/v1"
    env_key = "SCRIPTED_MODEL_KEY"
    wire_api = "responses"
  `;
  return {variables: {SCRIPTED_MODEL_KEY: 'dummy'}, files: {'.codex/config.toml': config}};
}

function pi(url: string): SetUp {
  const scripted = {baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy', models: [{id: 'demo'}]};
  // Without `lastChangelogVersion`, pi adds it to this file.
  const settings = {defaultProvider: 'scripted', defaultModel: 'demo', lastChangelogVersion: '999.0.0'};
  return {
    variables: {PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1', PI_TELEMETRY: '0'},
    files: {
      '.pi/agent/models.json': {providers: {scripted}},
      '.pi/agent/settings.json': settings,
    },
  };
}

function gemini(url: string): SetUp {
  const settings = {
    general: {enableAutoUpdate: false, enableAutoUpdateNotification: false},
    privacy: {usageStatisticsEnabled: false},
    security: {auth: {selectedType: 'gemini-api-key'}},
    model: {name: 'gemini-2.5-pro'},
  };
  return {
    variables: {GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url},
    files: {'.gemini/settings.json': settings},
  };
}
