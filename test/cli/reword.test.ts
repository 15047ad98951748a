import {parseInput} from '../../daemon-client/catalog/fields.ts';
import {errorBody} from '../../daemon-client/errors.ts';
import {parseCommandLine} from '../../src/cli/command-line.ts';
import {inShellWords} from '../../src/cli/reword.ts';

function complaintAbout(line) {
  let command;
  try {
    const request = parseCommandLine(line.split(' '));
    ({command} = request);
    parseInput(command.operation.input(), request.input);
  } catch (error) {
    return inShellWords(errorBody(error), command);
  }
  throw new Error(`\`caco ${line}\` was taken`);
}

test.each([
  ['backup', '--into is required\nCorrect it and try again. See `caco backup --help`.'],
  ['backup restore', /^folder is required/],
  ['herd spawn --definition scout --task Look --timeout-ms 5m', /^--timeout-ms must be a number/],
  [`bd create --title Oil${' --label red'.repeat(65)}`, /^--label has more than the limit of 64 items/],
  ['herd steer keeper hello', "Give text as --text 'TEXT'"],
  ['land', 'Did you mean `caco agent complete`?'],
  ['agent land', 'Did you mean `caco agent complete`?'],
  ['list', 'Did you mean `caco agent list`?'],
  ['daemon status', 'Did you mean `caco status`?'],
  ['bd land', 'Choose from: '],
])('mistake %# is named in the words of a shell', (line, complaint) => {
  expect(complaintAbout(line)).toMatch(complaint);
});

test('advice names commands in place of tools', () => {
  const refusal = {
    code: 'worker_active',
    message: 'agi_steer is at work',
    guidance: 'Use wait_for_agent, agi_control or agi_x.',
  };
  expect(inShellWords(refusal, undefined)).toBe(
    'agi_steer is at work\nUse `caco wait-for-agent`, `caco agi control` or agi_x.',
  );
});
