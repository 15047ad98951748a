import {readFileSync} from 'node:fs';
import {parseProfile} from '../../../src/features/agents/profiles/profile-file.ts';

const SCOUT =
  '---\nname: scout\ntype: claude\nmodel: small\ntools: Read, Bash(git diff *)\n---\nOnly look.\n\n---\nNever touch.\n';
const TOOLS = 'tools: Read, Bash(git diff *)';

const read = (frontmatter) => parseProfile(`---\n${frontmatter}\n---\n`, 'scout.md');

test('a clean profile is read as it was written', () => {
  expect(parseProfile(SCOUT, 'any.md')).toMatchObject({
    ...{name: 'scout', type: 'claude', model: 'small', tools: ['Read', 'Bash(git diff *)']},
    ...{prompt: 'Only look.\n\n---\nNever touch.', source: 'any.md', warnings: []},
  });
});

test.each([
  ['with CRLF and a byte order mark', `\ufeff${SCOUT.replaceAll('\n', '\r\n')}`],
  ['with blank lines', `\n\n${SCOUT.replace('type', '\n  \ntype')}\n\n`],
  ['in other letter case', SCOUT.replace('name', 'Name').replace('type: claude', 'TYPE: Claude')],
  ['with quotes and comments', SCOUT.replace('scout', '"scout" # who')],
  ["with another tool's keys", SCOUT.replace('type', 'color: blue\ncategory: {a: b}\ntype')],
  ['with its tools in brackets', SCOUT.replace(TOOLS, 'tools: [Read, "Bash(git diff *)"]')],
  ['with its tools as a list', SCOUT.replace(TOOLS, 'tools:\n  - Read\n\n  - Bash(git diff *)')],
  ['with spaces between its tools', SCOUT.replace(TOOLS, 'tools: Read Bash(git diff *)')],
  ['with no-break spaces', SCOUT.replaceAll(': ', ':\u00a0')],
  ['with curly quotes', SCOUT.replace('Read', '“Read”')],
  ['with stray commas among its tools', SCOUT.replace(TOOLS, 'tools: Read,,Bash(git diff *),')],
])('a profile %s reads like the clean one', (_, text) => {
  expect(parseProfile(text, 'any.md')).toEqual(parseProfile(SCOUT, 'any.md'));
});

test('the example in the docs is read with no warning', () => {
  const [, example] = /```markdown\n(.*?)```/s.exec(readFileSync('docs/profiles.md', 'utf8'));
  expect(parseProfile(example, 'reviewer.md')).toMatchObject({thinking: 'high', warnings: []});
});

test('frontmatter inside a code fence is a warning', () => {
  const {warnings} = parseProfile(`\`\`\`markdown\n${SCOUT}\`\`\``, 'scout.md');
  expect(warnings).toEqual([expect.stringContaining('scout.md:1: the frontmatter is in a code fence')]);
});

test('plain Markdown is a prompt, named after its file, and `model: inherit` names no model', () => {
  expect(parseProfile('Only look.', 'team/Scout.MD')).toMatchObject({name: 'Scout', prompt: 'Only look.'});
  expect(read('model: inherit').model).toBeUndefined();
});

test.each([
  ['description: Use it when: lost\n  or found', 'Use it when: lost or found'],
  ['description: "Finds: things"', 'Finds: things'],
  ['description: >\n  Finds\n\n  things', 'Finds things'],
  [String.raw`description: Finds.\n\n<example>\nuser: "Go"\n</example>`, 'Finds. <example> user: "Go" </example>'],
  ['description: Finds.\n\n<example>\nuser: "Go"\n</example>', 'Finds. <example> user: "Go" </example>'],
])('description %# is read, whether or not it is YAML', (written, description) => {
  expect(read(`${written}\ntools: Read`)).toMatchObject({description, tools: ['Read'], warnings: []});
});

test("an agent file of Claude Code's is read whole", () => {
  const handler = {type: 'command', command: './check.sh', if: 'Bash(psql *)', statusMessage: 'Checking'};
  const file = read(`name: db-reader
disallowedTools: Write, Edit
permissionMode: acceptEdits
effort: high
maxTurns: 12
mcpServers:
  - tides: {type: stdio, command: npx, args: [-y, tides, 8080], env: {DEBUG: true}}
  - github
hooks:
  PreToolUse:
    - matcher: Bash
      hooks: [${JSON.stringify(handler)}]`);

  expect(file).toMatchObject({disallowedTools: ['Write', 'Edit'], permissionMode: 'acceptEdits', effort: 'high'});
  expect(file.mcpServers).toEqual([
    {tides: {type: 'stdio', command: 'npx', args: ['-y', 'tides', '8080'], env: {DEBUG: 'true'}}},
    {github: null},
  ]);
  expect(file.hooks.PreToolUse).toEqual([{matcher: 'Bash', hooks: [handler]}]);
  expect(file.warnings).toEqual([]);
});

test.each([
  ['tools: *', {tools: ['*']}],
  ['tools: Read, Bash(npm run: *)\nmodel: small', {tools: ['Read', 'Bash(npm run: *)'], model: 'small'}],
  ['argument-hint: [file] [line]\ntools: Read', {tools: ['Read']}],
  ['when_to_use: Use when: lost\n  or: found\ntools: Read', {tools: ['Read']}],
  ['tools:\n\t- Read\n\t- Grep', {tools: ['Read', 'Grep']}],
])('frontmatter %# is not YAML, and is read as Claude Code reads it', (written, wanted) => {
  expect(read(written)).toMatchObject({...wanted, warnings: []});
});

test("another tool's values are passed over in `.claude/agents`, and are errors in Caco's own folders", () => {
  const text = '---\ntype: developer\nhooks:\n  notification: |\n    echo hi\n  on_start: make\ntools: Read\n---\n';
  expect(parseProfile(text, '.claude/agents/coder.md')).toMatchObject({
    ...{tools: ['Read'], hooks: {on_start: [{command: 'make'}]}},
    warnings: ['coder.md:2: type: ', 'coder.md:4: hooks.Notification: '].map(expect.stringContaining),
  });
  expect(() => parseProfile(text, '.cacophony/profiles/coder.md')).toThrow(/coder.md:2: type: /);

  const twice = '---\nmodel: opus\nmodel: sonnet\n---\n';
  expect(parseProfile(twice, '.claude/agents/coder.md').model).toBe('sonnet');
  expect(() => parseProfile(twice, '.cacophony/profiles/coder.md')).toThrow(/coder.md:3: /);
});

test('a hook may be shell text alone, and one hook is a list', () => {
  const {hooks} = read('hooks:\n  onStart: make\n  before_tool: [./a, {command: ./b, Timeout: "5"}]');
  expect(hooks).toMatchObject({on_start: [{command: 'make'}], before_tool: [{command: './a'}, {timeout: 5}]});
});

test.each([
  ['hooks:\n  before_tools: ./check', 'scout.md:3: hooks.before_tools: '],
  ['hooks:\n  PreToolUsed: []', 'scout.md:3: hooks.PreToolUsed: '],
  ['hooks:\n  before_tool:\n    - command: ./check\n      matches: Bash', 'scout.md:5: hooks.before_tool[0].matches: '],
  ['hook:\n  before_tool: ./check', 'scout.md:2: hook: '],
  ['before_tool: ./check', 'scout.md:2: before_tool: '],
  ['model: a\ndisallowedTools: Edit, Wrtie, mcp__tides', 'scout.md:3: disallowedTools: Caco knows no tool named Wrtie'],
  ['allowed-tools: Read', 'scout.md:2: ["allowed-tools"]: '],
])('misspelt key %# is a warning that names its line', (frontmatter, start) => {
  expect(read(frontmatter).warnings).toEqual([expect.stringContaining(start)]);
});

test.each([
  ['\n---\ndescription: a\n  b\npermissions: all\n---', /^scout\.md:5: permissions: /],
  ['\n---\nmodel: small\n', /^scout\.md:2: .*no closing --- line/],
  ['---\nmodel: small\ntools: [Read\n---', /^scout\.md:\d: /],
  ['---\nmodel: small\ntools: Bash(git diff\n---', /^scout\.md:3: tools.*bracket/],
  ['---\ntools: {write: rarely}\n---', /^scout\.md:2: tools.*must be a list of tools/],
  ['---\nhooks:\n  before_tool:\n    - {command: x, matcher: "("}\n---', /^scout\.md:4: .*not a regular expression/],
  ['---\nthinking: hard\ncheckout_type: read_only\n---', /^scout\.md:3: checkout_type: /],
  [Buffer.from(SCOUT, 'utf16le').toString(), /save it as UTF-8/],
  ['x'.repeat(65_537), /limit of 64 KiB/],
])('error %# names its cause', (text, message) => {
  expect(() => parseProfile(text, 'scout.md')).toThrow(message);
});

test.each([
  ['---\nthinking: hard\n---', /^scout\.md:2: thinking: .*xhigh/],
  ['---\nmcpServers:\n  - tides: {args: [a]}\n---', /^scout\.md:3: .*tides: needs either a command or a url/],
  ['---\nmcpServers:\n  caco: {command: x}\n---', /^scout\.md:\d: .*Caco's own server/],
  ['---\nhooks:\n  after_tool:\n    - {command: x, matcher: "("}\n---', /^scout\.md:4: .*not a regular expression/],
  ['---\nhooks: {on_start: [[]], before_tool: ./check}\n---', /^scout\.md:2: .*so hooks.on_start is ignored$/],
])('bad value %# lifts no limit, so it is a warning, and the rest is read', (text, warning) => {
  const file = parseProfile(text.replace(/---$/, 'tools: Read\n---'), 'scout.md');
  expect(file).toMatchObject({tools: ['Read'], mcpServers: [], warnings: [expect.stringMatching(warning)]});
  expect(file.hooks.before_tool).toHaveLength(Number(text.includes('before_tool')));
});

test('tools that are switched off in a map are refused, and the others stay', () => {
  const {tools, disallowedTools} = parseProfile('---\ntools: {read: true, write: false}\n---', 'scout.md');
  expect({tools, disallowedTools}).toEqual({tools: ['*'], disallowedTools: ['write']});
});
