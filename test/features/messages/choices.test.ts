import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {untilResult} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {choicesOf, newsOf, untilChoices, untilNews} from '../../support/inbox.ts';
import {installLookalike, notesOf, pressIn, spawnLookalike, untilNotes} from '../../support/lookalike.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();
const newFleet = () => installLookalike(makeFleet());
const resolving = ({id}, ...flags) => ['choices', 'resolve', id, ...flags];

test('B1: a trust dialog whose default is to exit needs you, and the goal arrives once, after the answer', async () => {
  const fleet = newFleet();
  const agent = await spawnLookalike(fleet, 'wary', 'light the lamp', ['--env', 'OPENS_ON_TRUST=1']);
  await spawnLookalike(fleet, 'twin', 'light the lamp', ['--env', 'OPENS_ON_TRUST=1']);
  await fleet.json(['msg', 'send', 'wary', '--body', 'And then rest']);

  const [choice, twin] = await untilChoices(fleet, 2);
  expect(choice).toMatchObject({
    agent_id: agent.id,
    kind: 'trust',
    options: ['No, exit', 'Yes, I trust this folder'],
    group: twin.group,
  });
  expect(await fleet.agent('wary')).toMatchObject({
    state: 'waiting',
    activity: 'asking',
    diagnosis: 'stuck_on_prompt',
    choices: 1,
  });
  expect((await fleet.json(['watchdog'])).map(({kind}) => kind)).toEqual(['stuck_on_prompt', 'stuck_on_prompt']);
  expect(notesOf(agent, 'prompt')).toEqual([]);

  await fleet.json(resolving(choice, '--option', '2'));
  expect(await untilNotes(agent, 'prompt', 2)).toEqual([
    'Please light the lamp',
    expect.stringContaining('And then rest'),
  ]);
});

test('the same request twice is two choices: one is allowed, its late repeat is refused, and one is denied', async () => {
  const fleet = newFleet();
  const command = 'npm run migrate -- --to "the latest"\necho done';
  const agent = await spawnLookalike(fleet, 'careful', `twice: ${command}`);
  const [first] = await untilChoices(fleet);
  expect(first).toMatchObject({
    kind: 'permission',
    question: command,
    options: ['Allow', 'Deny', expect.stringMatching(/^Always/)],
  });

  expect(await fleet.json(resolving(first, '--option', '1'))).toMatchObject({status: 'answered', outcome: 'Allow'});
  const [second] = await untilChoices(fleet);
  expect((await fleet.refusal(resolving(first, '--option', '1'))).code).toBe('choice_closed');

  await fleet.json(['daemon', 'restart']);
  await fleet.json(resolving(second, '--option', '2'));
  await fleet.untilAgent('careful', ({activity}) => activity === 'idle');
  expect([notesOf(agent, 'ran'), notesOf(agent, 'denied')]).toEqual([[command], [command]]);
  expect(await newsOf(fleet, 'choice.opened')).toHaveLength(2);
});

test('a prompt that is answered in the pane leaves the inbox, and a late answer cannot approve the next one', async () => {
  const fleet = newFleet();
  const agent = await spawnLookalike(fleet, 'direct', 'twice: rm -r build');
  const [first] = await untilChoices(fleet);
  await fleet.untilOutput('direct', 'Do you want');

  pressIn(fleet, agent, 'Enter');
  await untilNotes(agent, 'asking', 2);
  expect((await fleet.refusal(resolving(first, '--option', '1'))).code).toBe('choice_closed');
  expect(notesOf(agent, 'ran')).toHaveLength(1);

  await untilChoices(fleet);
  await fleet.json(['agent', 'stop', 'direct']);
  expect((await choicesOf(fleet, {all: true})).map(({status}) => status)).toEqual(['withdrawn', 'withdrawn']);
});

test('of two answers at once, one counts', async () => {
  const fleet = newFleet();
  const agent = await spawnLookalike(fleet, 'raced', 'twice: make');
  const [{id}] = await untilChoices(fleet);

  const results = await Promise.allSettled(
    [1, 1].map((option) => fleet.client.call('choices.resolve', {choice: id, option})),
  );
  expect(results.map(({status}) => status).sort()).toEqual(['fulfilled', 'rejected']);
  await untilChoices(fleet);
  expect(notesOf(agent, 'ran')).toEqual(['make']);
});

test("a dialog that no hook told of is shown in the screen's words, even in a pane that was left small", async () => {
  const fleet = newFleet();
  await fleet.json(['status']);
  const order = {type: 'claude', goal: 'Please unhooked: make clean', columns: 60, rows: 6};
  const agent = await fleet.client.call('agent.new', {...order, cwd: fleet.repository, environment: fleet.environment});

  const choice = await until('the whole dialog', async () =>
    (await choicesOf(fleet)).find(({question}) => question.includes('make clean')),
  );
  expect(choice.options).toEqual(['Yes', 'Yes, and switch to auto mode', 'No']);
  await fleet.json(resolving(choice, '--option', '3'));
  expect(await untilNotes(agent, 'denied')).toEqual(['make clean']);
});

test('a question takes an option or words, and any other answer is refused with what it does take', async () => {
  const fleet = newFleet();
  const [one, two] = [
    await spawnLookalike(fleet, 'one', 'choose: Which store?|SQLite|Postgres'),
    await spawnLookalike(fleet, 'two', 'choose: Which store?|SQLite|Postgres'),
  ];
  const [first, second] = await untilChoices(fleet, 2);
  expect(first).toMatchObject({
    kind: 'question',
    question: 'Which store?',
    options: ['SQLite', 'Postgres'],
    group: second.group,
  });
  expect((await fleet.run(['choices', 'list'])).stdout).toMatch(/one \(lighthouse\) +question[^]*2\. Postgres/);

  for (const flags of [[], ['--option', '3'], ['--option', '1', '--text', 'both']]) {
    expect(await fleet.refusal(resolving(first, ...flags))).toMatchObject({
      exitCode: 2,
      message: 'This choice takes --option, from 1 to 2, or else --text',
    });
  }
  expect((await fleet.refusal(resolving({id: 'zz'}, '--option', '1'))).code).toBe('choice_not_found');

  await fleet.json(resolving(first, '--option', '2'));
  await fleet.json(resolving(second, '--text', 'Flat files;\r\n$(nothing) more'));
  expect([await untilNotes(one, 'answer'), await untilNotes(two, 'answer')]).toEqual([
    ['Postgres'],
    ['Flat files; $(nothing) more'],
  ]);
});

test('"always allow" covers the parsed command in that project, and nothing more, until it is revoked', async () => {
  const fleet = newFleet();
  const agent = await spawnLookalike(fleet, 'tester', 'run: npm test');
  const request = (command) => fleet.json(['msg', 'send', 'tester', '--body', `run: ${command}`, '--wait']);
  const deny = async () => fleet.json(resolving((await untilChoices(fleet))[0], '--option', '2'));
  await fleet.json(resolving((await untilChoices(fleet))[0], '--option', '3'));

  await request('npm   "test"');
  await untilNotes(agent, 'ran', 2);
  const [rule] = await fleet.json(['choices', 'rules']);
  expect(rule).toMatchObject({project: 'lighthouse', command: 'npm test', uses: 1});

  await request('npm test $(rm -r src)');
  expect((await deny()).options).toEqual(['Allow', 'Deny']);
  await fleet.json(['agent', 'new', '--type', 'claude', '--goal', 'Please run: npm test'], {
    cwd: fleet.makeRepository('other'),
  });
  expect((await deny()).project).toBe('other');

  await fleet.json(['choices', 'revoke', rule.id]);
  await request('npm test');
  await deny();
  expect(notesOf(agent, 'ran')).toHaveLength(2);
});

test('"always allow" stays with its repository, and does not pass to another that takes the name', async () => {
  const fleet = newFleet();
  await spawnLookalike(fleet, 'tester', 'run: npm test');
  await fleet.json(resolving((await untilChoices(fleet))[0], '--option', '3'));
  async function rulesWith(remote) {
    fleet.configure(JSON.stringify({projects: [{name: 'lighthouse', remote}]}));
    const isDeclared = (project) => project.source === 'config' && project.remote === remote;
    await until('the project', async () => (await fleet.json(['project', 'list'])).some(isDeclared));
    return fleet.json(['choices', 'rules']);
  }

  expect(await rulesWith(fleet.repository)).toHaveLength(1);
  expect(await rulesWith(fleet.makeRepository('other'))).toEqual([]);
});

test("a command's own questions are choices too, and no agent can answer one", async () => {
  const fleet = newFleet();
  const script = `printf 'Delete it? [y/N] '; read a
    caco agent status set --activity asking 'Which port?' >/dev/null; read b
    caco choices ask --question 'Ship it?' --option Now --option Later >/dev/null
    caco choices resolve 0 --option 1 2>"$CACO_RESULT_DIR/refusal"; caco agent status set --activity idle '' >/dev/null
    read c; echo "$a,$b,$c" >"$CACO_RESULT_DIR/answers"; cat`;
  const agent = await fleet.spawn('script', script);
  const answer = async (question, ...flags) =>
    fleet.json(
      resolving(
        await until(question, async () => (await choicesOf(fleet)).find((choice) => choice.question === question)),
        ...flags,
      ),
    );

  await answer('Delete it? [y/N]', '--option', '2');
  await answer('Which port?', '--text', '8080');
  await answer('Ship it?', '--option', '2');
  expect(await untilResult(agent, 'answers')).toBe('n,8080,The answer to "Ship it?" is: Later');
  expect(await untilResult(agent, 'refusal')).toContain('Only the operator');
});

test('with no cockpit open, the desktop and a command are told of a prompt as text, unless the agent is muted', async () => {
  const fleet = newFleet();
  const log = join(fleet.folder, 'notified');
  fleet.installScript('notify-send', `for last; do :; done; printf 'desktop %s\\n' "$last" >>${log}`);
  fleet.configure(`notify:\n  desktop: true\n  command: printf 'command %s\\n' "$CACO_NOTIFY_TEXT" >>${log}`);
  await spawnLookalike(fleet, 'quiet');
  await fleet.json(['agent', 'mute', 'quiet']);
  await fleet.json(['msg', 'send', 'quiet', '--body', 'run: ls']);
  await untilChoices(fleet);

  await spawnLookalike(fleet, 'loud', 'run: echo $(touch hit) <b>');
  const lines = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').sort() : []);
  await until('two notifications', () => lines().length >= 2);
  expect(lines()).toEqual([
    'command loud asks: permission to run `echo $(touch hit) <b>`',
    'desktop loud asks: permission to run `echo $(touch hit) &lt;b&gt;`',
  ]);

  fleet.configure('notify: {command: exit 4}');
  await fleet.spawn('doomed', 'exit 1', ['--async']);
  expect(await untilNews(fleet, 'notify.failed')).toBe('notify.command failed: it exited with 4');
});
