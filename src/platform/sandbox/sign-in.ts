import {readFileSync, utimesSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {parse} from 'jsonc-parser';
import {lookUp} from '../files/look-up.ts';
import {writeFile} from '../files/write-file.ts';
import {codexHome} from '../runtimes/codex/home.ts';
import {piHome} from '../runtimes/pi/home.ts';
import type {Launch} from '../runtimes/runtime.ts';
import {homeFolder} from '../runtimes/transcripts.ts';

type Where = Pick<Launch, 'checkout' | 'environment'>;

/** With one of these, a CLI would look for its files outside the sandbox's own home. */
export const ELSEWHERE = [
  ...['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME', 'PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR'],
  ...['XDG_CONFIG_HOME', 'XDG_CACHE_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_RUNTIME_DIR', 'GIT_CONFIG_GLOBAL'],
];

interface SignInFile {
  from: string;
  /** Its place in a home folder. */
  to: string;
  /** Keys of its JSON that tell of the operator's other work, or name programs that are not in the sandbox. */
  without?: readonly string[];
  /** The CLI keeps rewriting it, so the operator's never replaces the agent's. */
  isSeed?: true;
}

const inFolder = (from: string, to: string) => (name: string, without?: string[]) => ({
  from: join(from, name),
  to: join(to, name),
  ...(without && {without}),
});

const FILES: Record<string, (where: Where) => SignInFile[]> = {
  claude({checkout, environment}) {
    const own = environment.CLAUDE_CONFIG_DIR && resolve(checkout, environment.CLAUDE_CONFIG_DIR);
    const file = inFolder(own || join(homeFolder(environment), '.claude'), '.claude');
    const state = inFolder(own || homeFolder(environment), '');
    return [
      file('.credentials.json'),
      file('settings.json', ['hooks', 'statusLine', 'enabledPlugins', 'extraKnownMarketplaces']),
      {...state('.claude.json', ['projects', 'mcpServers', 'githubRepoPaths']), isSeed: true},
    ];
  },
  codex(where) {
    const file = inFolder(codexHome(where), '.codex');
    return [file('auth.json'), file('config.toml')];
  },
  pi(where) {
    const file = inFolder(piHome(where), '.pi/agent');
    return [file('auth.json'), file('models.json'), file('settings.json', ['packages', 'extensions', 'sessionDir'])];
  },
  gemini({checkout, environment}) {
    const file = inFolder(
      resolve(checkout, environment.GEMINI_CLI_HOME || homeFolder(environment), '.gemini'),
      '.gemini',
    );
    return [
      file('oauth_creds.json'),
      file('google_accounts.json'),
      file('.env'),
      file('settings.json', ['hooks', 'mcpServers']),
    ];
  },
};

/** Copies what one CLI needs to sign in, laid out as in a home folder. Each copy has its original's time. */
export function copySignIn(cli: string, where: Where, folder: string): void {
  for (const {from, to, without, isSeed} of FILES[cli]?.(where) ?? []) {
    const found = lookUp(from);
    if (!found?.isFile()) continue;
    const text = readFileSync(from, 'utf8');
    writeFile(join(folder, to), without ? withoutKeys(text, without) : text);
    utimesSync(join(folder, to), found.atime, isSeed ? 0 : found.mtime);
  }
}

function withoutKeys(json: string, keys: readonly string[]): string {
  const entries = Object.entries((parse(json) ?? {}) as object);
  return JSON.stringify(Object.fromEntries(entries.filter(([key]) => !keys.includes(key))), null, 2);
}
