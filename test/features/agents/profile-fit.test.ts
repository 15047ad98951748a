import {fitProfile, profileWarnings} from '../../../src/features/agents/profiles/fit.ts';
import {mergeProfile} from '../../../src/features/agents/profiles/merge.ts';
import {parseProfile} from '../../../src/features/agents/profiles/profile-file.ts';
import {profile} from '../../support/profiles.ts';

function profileOf(frontmatter, source = 'scout.md') {
  return mergeProfile({name: 'scout', layers: [{file: parseProfile(profile(frontmatter), source)}]});
}

test.each([
  ['model: Sonnet', 'claude', 'sonnet'],
  ['model: gpt-small', 'codex', 'gpt-small'],
  ['type: pi\nmodel: local/small', 'pi-on-demand', 'local/small'],
  ['type: pico\nmodel: local/small', 'pi', 'local/small'],
  ['model: sonnet\nmodels: {pi: local/small}', 'pico', 'local/small'],
  ['models: {pi: local/small, pi-daemon: local/tiny}', 'pi-daemon', 'local/tiny'],
])('%j gives %s the model %s', (frontmatter, type, model) => {
  expect(fitProfile(profileOf(frontmatter), type)).toEqual({model, unenforced: []});
});

test.each([
  ['model: sonnet', 'codex', 'model sonnet: it is named for Claude Code; name another in models.codex'],
  ['model: sonnet', 'pico', 'model sonnet: it is named for Claude Code; name another in models.pi'],
  ['type: codex\nmodel: gpt-small', 'claude', 'model gpt-small: it is named for Codex;'],
  ['tools: Read(src/**)', 'claude', 'Read(src/**): the whole tool is allowed'],
  ['disallowedTools: Read(.env)', 'pi-daemon', 'Read(.env): only Claude Code refuses'],
  ['tools: Read', 'codex', 'tools: Codex reads through its shell'],
  ['mcpServers: github', 'codex', 'mcpServers.github: it is only named'],
  ['mcpServers: {a: {url: "https://example.com/?key=1"}}', 'codex', 'mcpServers.a: its URL may hold a key'],
  ['mcpServers: {a: {type: sse, url: "https://example.com"}}', 'pi', 'mcpServers.a: only Claude Code speaks SSE'],
  ['hooks: {Stop: [{hooks: [{command: make}]}]}', 'codex', 'hooks.Stop: only Claude Code runs'],
  ['permissionMode: plan', 'pi-paratenic', 'permissionMode plan: pi has no such mode'],
  ['hooks: {before_tool: ./check}', 'gemini', 'hooks.before_tool: Gemini CLI takes these only'],
])('%j cannot be enforced on %s, which is said', (frontmatter, type, line) => {
  const fitted = fitProfile(profileOf(frontmatter, '.claude/agents/scout.md'), type);
  expect(fitted).toEqual({model: undefined, unenforced: [expect.stringContaining(line)]});
});

test("the operator's own model and arguments count", () => {
  const scout = profileOf('model: sonnet\nhooks: {before_tool: ./check}\nmcpServers: {tides: {command: tides}}');
  expect(fitProfile(scout, 'pi', {model: 'own', args: ['--no-mcp']})).toEqual({
    model: 'own',
    unenforced: ['mcpServers.tides: --no-mcp switches MCP off'],
  });
  expect(fitProfile(scout, 'claude', {args: ['--bare']}).unenforced).toEqual([
    'hooks.before_tool: --bare switches hooks off',
  ]);
});

test("a secret among a server's arguments is a warning", () => {
  const scout = profileOf('mcpServers: {tides: {command: tides, args: ["${PORT}", "--key=${TIDES_KEY}"]}}');
  expect(profileWarnings(scout)).toEqual([expect.stringContaining('any process can read ${TIDES_KEY}')]);
});
