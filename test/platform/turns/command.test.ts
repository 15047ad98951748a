import {turnFailure, turnProgressAt} from '../../../src/platform/turns/index.ts';
import {until} from '../../support/until.ts';
import {scratchForEachTest} from '../runtimes/support.ts';
import {endTurns, startTurn} from './support.ts';

afterEach(endTurns);
const scratch = scratchForEachTest();

test('a command reads its whole prompt from its input and from a file, and all that it prints is its reply', async () => {
  const prompt = `$(touch made) '"\n${'é'.repeat(48_000)}`;
  const command = 'cmp - "$CACO_PROMPT_FILE" && head -n 3 "$CACO_PROMPT_FILE"; ls; printf "no line feed"';
  const turn = await startTurn('command', scratch.launch({prompt, command, instructions: 'Be brief.'}));

  const {entries, failure} = await turn.over();
  expect(failure).toBeUndefined();
  expect(entries.map(({kind}) => kind)).toEqual(['prompt', 'reply']);
  expect(entries[1]?.text).toBe(`Be brief.\n\n$(touch made) '"\nno line feed`);
});

test('only its exit code says how a command failed', async () => {
  const turn = await startTurn('command', scratch.launch({command: 'echo 401 unauthorized; exit 75'}));
  expect(await until('progress', () => turnProgressAt(turn.folder))).toBeGreaterThan(Date.now() - 60_000);

  expect((await turn.over()).failure).toEqual({kind: 'rate_limited', detail: 'the command exited with code 75'});
  const kinds = [77, 1, undefined].map((exitCode) => turnFailure('command', {folder: turn.folder, exitCode})?.kind);
  expect(kinds).toEqual(['auth_failed', 'error', 'error']);
});
