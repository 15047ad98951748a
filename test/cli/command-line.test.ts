import {commands} from '../../daemon-client/catalog/index.ts';
import {parseCommandLine} from '../../src/cli/command-line.ts';

const parse = (line) => parseCommandLine(line.split(' '));

test.each([
  ['agent logs keeper --lines=5 --bootstrap', {agent: 'keeper', lines: 5, bootstrap: true}],
  ['agent stop --id 123', {agent: '123'}],
  ['agent slash --name keeper /compact', {agent: 'keeper', text: '/compact'}],
  ['agent status set busy --name keeper', {text: 'busy', agent: 'keeper'}],
  ['agent new --type Claude --goal --json', {type: 'claude', goal: '--json'}],
  ['agent new --env A=1=2 --env B=', {env: {A: '1=2', B: ''}}],
  ['agent new --goal x -- --json -h -- y', {goal: 'x', args: ['--json', '-h', '--', 'y']}],
])('`caco %s` is understood', (line, input) => {
  expect(parse(line)).toEqual(expect.objectContaining({kind: 'command', json: false, input}));
});

test('--json and --request-id may come before the command or after it', () => {
  const wanted = {json: true, requestId: 'r1', command: {name: 'up'}};
  expect(parse('--json --request-id r1 up')).toMatchObject(wanted);
  expect(parse('up --request-id=r1 --json')).toMatchObject(wanted);
});

test.each([
  ['agent', '`caco agent` needs a command'],
  ['agnet list', '`caco` has no command agnet'],
  ['agent new --gaol x', 'Did you mean --goal?'],
  ['bd create Paint', "Give text as --title 'TEXT'"],
  ['agent new --goal fix the lens', '"the" was not expected here'],
  ['agent new --goal', 'argument missing'],
  ['agent new --env A', '--env takes NAME=VALUE'],
  ['agent stop one --id two', 'agent is given twice'],
])('`caco %s` is bad usage', (line, message) => {
  expect(() => parse(line)).toThrow(message);
});

test('every command has help, to which that of `caco` leads', () => {
  for (const {words, operation} of commands) {
    expect(parseCommandLine(['help', ...words]).text).toContain(operation.summary);
    expect(parse('--help').text).toContain(`  ${words[0]}  `);
    expect(parse(`${words[0]} --help`).text).toContain(words.join(' '));
  }
});
