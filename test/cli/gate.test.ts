import {join} from 'node:path';
import {whyNot} from '../../src/cli/gate/judge-tool.ts';
import {toolCalls} from '../../src/cli/gate/tool-calls.ts';
import {NO_TRAITS} from '../../src/features/agents/profiles/traits-file.ts';
import {fleetMaker} from '../support/fleet.ts';

const newFleet = fleetMaker();

const call = (tool, input = {}) => ({hook_event_name: 'PreToolUse', cwd: '/work', tool_name: tool, tool_input: input});
const allows = (traits, payload, cli = 'claude') =>
  toolCalls(payload).every((each) => whyNot(each, cli, {...NO_TRAITS, ...traits}) === undefined);

test.each([
  ['git diff', true],
  ['git diff --stat 2>&1 | git diff HEAD >/dev/null', true],
  ['npm test -- lamp', true],
  ['git difftool', false],
  ['git diff && make', false],
  ['git diff $(make)', false],
  ['git diff >patch', false],
  ['git diff "', false],
])('with two patterns for Bash, %j is allowed: %s', (command, isAllowed) => {
  expect(allows({tools: ['Bash(git diff *)', 'Bash(npm test:*)']}, call('Bash', {command}))).toBe(isAllowed);
});

test.each([
  ['sed -n 1,20p README.md', true],
  ['rg lamp | head', true],
  ['sed -i s/a/b/ README.md', false],
  ['find . -delete', false],
  ['cat a >b', false],
])("Codex's shell stands for Read in %j: %s", (command, isAllowed) => {
  expect(allows({tools: ['Read']}, call('Bash', {command}), 'codex')).toBe(isAllowed);
  expect(allows({tools: ['Read']}, call('bash', {command}), 'pi')).toBe(false);
});

test("a rule holds under each CLI's name for the tool, for each file of a patch, and for a server's tools", () => {
  const patch = (...lines) => call('apply_patch', {command: lines.map((line) => `*** ${line}\n`).join('')});
  const noWrite = {disallowedTools: ['Write']};
  expect([call('write'), patch('Update File: a', 'Add File: b')].map((each) => allows(noWrite, each))).toEqual([
    false,
    false,
  ]);
  expect(allows(noWrite, patch('Update File: a'))).toBe(true);

  const picked = {tools: ['mcp__sea-state__tide'], mcpServers: {'sea-state': null, maps: null}};
  const tools = ['mcp__sea_state__tide', 'mcp__maps__find', 'mcp__caco__feed', 'mcp__sea_state__wind', 'mcp__own__x'];
  expect(tools.filter((tool) => allows(picked, call(tool)))).toEqual(tools.slice(0, 3));
});

test('a hook that hangs refuses the call, as does a gate without its rules, and neither needs a daemon', async () => {
  const fleet = newFleet();
  const hooks = {...NO_TRAITS.hooks, before_tool: [{command: 'sleep 60', timeout: 1, matcher: 'bash'}]};
  const rules = fleet.write(join(fleet.folder, 'traits.json'), JSON.stringify({...NO_TRAITS, hooks}));
  const gate = (file, tool) => fleet.run(['hook', 'before_tool', 'pi', file], {input: JSON.stringify(call(tool))});

  expect(await gate(rules, 'read')).toMatchObject({exitCode: 0, stdout: ''});
  expect(JSON.parse((await gate(rules, 'bash')).stdout).hookSpecificOutput).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('did not finish in 1s'),
  });
  expect(await gate(`${rules}.gone`, 'read')).toMatchObject({exitCode: 2, stderr: expect.stringContaining('.gone')});
});
