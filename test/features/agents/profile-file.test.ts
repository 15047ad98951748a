import {parseProfile} from '../../../src/features/agents/profile-file.ts';

const SCOUT = '---\nname: scout\ntype: claude\nmodel: small\n---\nOnly look.\n\n---\nNever touch.\n';

test.each([
  ['as it is', SCOUT],
  ['with CRLF and a byte order mark', `\ufeff${SCOUT.replaceAll('\n', '\r\n')}`],
  ['below blank lines', `\n\n${SCOUT}`],
  ['in other letter case', SCOUT.replace('name', 'Name').replace('type: claude', 'TYPE: Claude')],
  ['with quotes and comments', SCOUT.replace('scout', '"scout" # who')],
  ["with another tool's keys", SCOUT.replace('type', 'description: Use it when: lost\n  or found\ntools: Read\ntype')],
])('a profile is read %s', (_, text) => {
  expect(parseProfile(text, 'any.md')).toEqual({
    ...{name: 'scout', type: 'claude', model: 'small', permissions: 'default', source: 'any.md'},
    ...{role: 'worker', heartbeat: {}, reintegration: {}, hooks: {before_complete: [], before_reintegration: []}},
    prompt: 'Only look.\n\n---\nNever touch.',
  });
});

test('plain Markdown is a prompt, named after its file, and `model: inherit` names no model', () => {
  expect(parseProfile('Only look.', 'team/Scout.MD')).toMatchObject({name: 'Scout', prompt: 'Only look.'});
  expect(parseProfile('---\nmodel: inherit\n---', 'scout.md').model).toBeUndefined();
});

test.each([
  ['\n---\ndescription: a\n  b\npermissions: all\n---', /^scout\.md:5: permissions: /],
  ['---\nmodel: small\n', /no closing --- line/],
  [Buffer.from(SCOUT, 'utf16le').toString(), /save it as UTF-8/],
  ['x'.repeat(65_537), /limit of 64 KiB/],
])('error %# names its cause', (text, message) => {
  expect(() => parseProfile(text, 'scout.md')).toThrow(message);
});
