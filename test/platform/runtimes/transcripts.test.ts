import {rmSync} from 'node:fs';
import {runtimes} from '../../../src/platform/runtimes/index.ts';
import {scratchForEachTest} from './support.ts';

const scratch = scratchForEachTest();
const header = (cwd = scratch.launch().checkout) => `${JSON.stringify({type: 'session', cwd})}\n`;

describe.each([
  {type: 'claude', home: '.claude', variable: 'CLAUDE_CONFIG_DIR', file: 'projects/app/one.jsonl'},
  {type: 'codex', home: '.codex', variable: 'CODEX_HOME', file: 'sessions/2026/01/02/rollout-noon-one.jsonl'},
  {type: 'pi', home: '.pi/agent', variable: 'PI_CODING_AGENT_DIR', file: 'sessions/app/noon_one.jsonl'},
] as const)('$type', ({type, home, variable, file}) => {
  const {canReopen} = runtimes[type];

  test('a conversation can be reopened until its transcript is deleted', async () => {
    const conversation = {id: 'one', transcript: scratch.write('elsewhere.jsonl', header())};
    expect(await canReopen(conversation, scratch.launch())).toBe(true);

    rmSync(conversation.transcript);
    expect(await canReopen(conversation, scratch.launch())).toBe(false);
  });

  test('a transcript that was never reported is found by its whole ID', async () => {
    scratch.write(`${home}/${file}`, header());

    expect(await canReopen({id: 'one'}, scratch.launch())).toBe(true);
    expect(await canReopen({id: 'ne'}, scratch.launch())).toBe(false);
  });

  test(`${variable} says where to look`, async () => {
    const moved = scratch.write(`moved/${file}`, header()).slice(0, -file.length);
    const launch = scratch.launch();

    expect(await canReopen({id: 'one'}, launch)).toBe(false);
    expect(await canReopen({id: 'one'}, {...launch, environment: {...launch.environment, [variable]: moved}})).toBe(
      true,
    );
  });

  test('an empty transcript is no conversation', async () => {
    const transcript = scratch.write(`${home}/${file}`, '');

    expect(await canReopen({id: 'one', transcript}, scratch.launch())).toBe(false);
  });
});

test('pi cannot reopen a conversation of another folder', async () => {
  const transcript = scratch.write('one.jsonl', header('/another'));

  expect(await runtimes.pi.canReopen({id: 'one', transcript}, scratch.launch())).toBe(false);
});
