import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {checkConfig} from '../../../src/platform/config/config-file.ts';

const folder = mkdtempSync(join(tmpdir(), 'caco-config-'));
const file = join(folder, 'config.yaml');
afterAll(() => rmSync(folder, {recursive: true}));

function check(contents) {
  writeFileSync(file, contents);
  return checkConfig(file);
}

const PLAIN = 'node: atlas\nconcurrency:\n  max_agents: 3\nagent_defaults:\n  type: claude\n';

test.each([
  ['as it is', PLAIN],
  ['with CRLF and a byte order mark', `\ufeff${PLAIN.replaceAll('\n', '\r\n')}`],
  ['in other letter case', PLAIN.replace('max_agents', 'Max-Agents').replace('type: claude', 'TYPE: Claude')],
  ['with blank lines', `\n \n${PLAIN.replaceAll('\n', '\n\n')}`],
  ['with bare carriage returns', PLAIN.replaceAll('\n', '\r')],
  ['with a number in quotes', PLAIN.replace('3', '"3"')],
  ['with camel case', PLAIN.replace('agent_defaults', 'agentDefaults')],
  ['with sections left empty', `---\n# Mine\n${PLAIN}projects:\nagents:\n`],
])('a config is read %s', (_, text) => {
  expect(check(text)).toMatchObject({
    value: {node: 'atlas', concurrency: {max_agents: 3}, agent_defaults: {type: 'claude'}, projects: []},
    warnings: [],
  });
});

test.each([
  [
    'a wrong type',
    'projects:\n  - name: a\n  - name: b\n    concurrency: 3',
    ':4: projects[1].concurrency: must be keys with values, not 3',
  ],
  ['a word for a switch', 'agents: {async_spawn: yes}', ':1: agents.async_spawn: must be true or false, not text'],
  ['a number out of range', 'agents: {stop_grace_secs: -1}', ':1: agents.stop_grace_secs: must be at least 0'],
  [
    'an unknown choice',
    'agents: {runtime: {multiplexer: screen}}',
    ':1: agents.runtime.multiplexer: must be tmux or herdr',
  ],
  ['a missing key', 'projects:\n  - name: a\n  - remote: b', ':3: projects[1].name: is missing'],
  ['a misspelt event', 'notify: {events: [agent.fail]}', ':1: notify.events[0]: '],
  [
    'a star that can match nothing',
    'prices: [{model: "*opus*", input: 1, output: 2}]',
    ':1: prices[0].model: may have',
  ],
  [
    'a region that a command lacks',
    'screen_rules: {command: [{where: footer, match: a, screen: idle}]}',
    ':1: screen_rules.command[0].where: ',
  ],
  ['a name given twice', 'projects:\n  - name: a\n  - name: a', ':3: projects[1].name: a is declared twice'],
  ['a key in two spellings', 'node: a\nNode: b', ':2: node: is given twice'],
  ['a path as a name', '\r\nnode: ../a\r\n', ':2: node: must be'],
  ['a tab', 'agents:\n\tasync_spawn: true', ':2: Tabs are not allowed'],
  [
    'a no-break space',
    'agents:\u00a0\n  async_spawn: true',
    ':1: Implicit keys need to be on a single line; this line has a no-break space',
  ],
  ['a list at the top', '- node', ':1: '],
  ['UTF-16', Buffer.from(`\ufeff${PLAIN}`, 'utf16le'), ':1: is not UTF-8 text'],
  ['a huge file', '#'.repeat(2 * 1024 * 1024), ': is larger than the limit'],
])('%s is an error that says where', (_, contents, error) => {
  expect(check(contents)).toMatchObject({value: undefined, errors: [expect.stringContaining(file + error)]});
});

test('an empty or missing file gives the defaults', () => {
  expect(check('')).toMatchObject({value: {agents: {async_spawn: false}}, errors: []});
  expect(checkConfig(join(folder, 'missing.yaml'))).toEqual(check(''));
});

test.each([
  ['projects: [{name: lighthouse, check: make}]', 'did you mean projects[].integration.check'],
  ['roles: {}', 'did you mean projects[].roles'],
  ['agent_default: {}', 'did you mean agent_defaults'],
  ['lamp: lit', /lamp: there is no such key here, so it is ignored$/],
])('the unknown key in %j is named with the place where it may belong', (text, warning) => {
  expect(check(text).warnings[0]).toMatch(warning);
});

test('a colour without its quotes is warned of, and a comment after an empty key is not', () => {
  const {warnings} = check('cockpit:\n  colors:\n    good: # later\n    accent: #FF0000\n');
  expect(warnings).toEqual([expect.stringContaining(':4: cockpit.colors.accent: is empty, since # starts a comment')]);
});
