import {existsSync} from 'node:fs';
import {agentFile, readAgentFile, untilResult} from '../../../support/agents.ts';
import {
  AWAITS_RELEASE,
  commandParent,
  lookalikeParent,
  release,
  REPORT,
  saveScriptProfile,
  spawnScript,
  untilOutcome,
  WRITES_REPORT,
} from '../../../support/delegation.ts';
import {fleetMaker} from '../../../support/fleet.ts';
import {choicesOf, messagesOf, newsOf, untilChoices} from '../../../support/inbox.ts';
import {notesOf, untilNotes} from '../../../support/lookalike.ts';

const newFleet = fleetMaker();

const ASKS = `echo '{"question": "Which colour?"}' >"$CACO_RESULT_DIR/ask.json"`;
const headlineOf = (text) => JSON.parse(/herd (\{.*\})/.exec(text)[1]);
const wakesOf = async (fleet, parent) =>
  (await messagesOf(fleet, parent)).filter(({kind}) => kind === 'herd').map(({body}) => headlineOf(body));

test('a child that reports is done, keeps its contract on disk, and wakes its parent once', async () => {
  const fleet = newFleet();
  const lead = await lookalikeParent(fleet);
  const child = await spawnScript(fleet, lead, `${WRITES_REPORT}; exec cat`, {name: 'stairs', files: ['docs/a.md']});
  const [, wake] = await untilNotes(lead, 'prompt', 2);
  await fleet.untilAgent('stairs', 'completed');

  expect(headlineOf(wake)).toEqual({id: child.id, name: 'stairs', outcome: 'done', verdict: 'ok'});
  expect(wake).toContain('> ## Remaining work');
  expect(await wakesOf(fleet, lead)).toHaveLength(1);
  expect(await fleet.json(['herd', 'wait', 'stairs'])).toMatchObject({outcome: 'done', verdict: 'ok', result: REPORT});
  expect(readAgentFile(child, 'result/task.md')).toMatch(/README.md must.*docs\/a\.md.*## Verification level/s);
  expect(JSON.parse(readAgentFile(child, 'result/meta.json'))).toMatchObject({
    ...{outcome: 'done', parent: lead.id, definition: 'script'},
    ...{timeout_ms: 1_800_000, taskGate: {missing: []}},
  });
  const log = readAgentFile(child, 'result/log.jsonl').trim().split('\n');
  expect(log.map((line) => JSON.parse(line).event)).toEqual(expect.arrayContaining(['spawned', 'done']));
});

test.each([
  ['done', 'suspect', 'echo READY. >"$CACO_RESULT_DIR/result.md"', /only READY/],
  ['done', 'ok', `${WRITES_REPORT}; exit 3`, undefined],
  ['no_result', null, 'echo READY.', /with no report/],
  ['no_result', null, 'echo >"$CACO_RESULT_DIR/result.md"', /with no report/],
  ['no_result', null, 'ln -s "$HOME/.gitconfig" "$CACO_RESULT_DIR/result.md"', /with no report/],
  ['failed', null, 'exit 3', /It is failed/],
  ['blocked', null, `${WRITES_REPORT}; ${ASKS}`, undefined],
])('the outcome is %s (%s) after: %s', async (outcome, verdict, script, finding) => {
  const fleet = saveScriptProfile(newFleet());
  const task = `# README.md\n${script}`;
  const {id, parent} = await fleet.json(['herd', 'spawn', '--definition', 'script', '--task', task]);

  const findings = finding ? [expect.stringMatching(finding)] : [];
  expect(await fleet.json(['herd', 'wait', id])).toMatchObject({outcome, verdict, findings});
  expect(parent).toBeNull();
});

test('the task gate refuses a task with no file and no bar, and reminds a child of either', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  const spawn = (task) => lead.call('herd.spawn', {definition: 'script', task, async: false});

  await expect(spawn('true')).rejects.toMatchObject({body: {code: 'task_too_vague'}});
  expect((await lead.call('herd.status')).children).toEqual([]);
  const child = await spawn('cat README.md');
  expect(child.outcome).toBe('no_result');
  expect(JSON.parse(readAgentFile(child, 'result/meta.json')).taskGate).toEqual({missing: ['acceptance bar']});
  expect(readAgentFile(child, 'result/task.md')).toContain('Reminder: the task does not say when it is done');
});

test('a child that ends its turn with no report is asked once, and may still report', async () => {
  const fleet = newFleet();
  const lead = await lookalikeParent(fleet);
  const silent = await lead.call('herd.spawn', {definition: 'talker', task: 'Paint README.md'});
  const script = `caco agent status set Idle --activity idle; read -r plea; ${WRITES_REPORT}`;
  const rescued = await spawnScript(fleet, lead, script);

  await untilOutcome(fleet, silent, 'no_result');
  await fleet.untilAgent(silent.id, 'stopped');
  expect(notesOf(silent, 'prompt')).toEqual(['caco-contract', 'You ended your turn'].map(expect.stringContaining));
  expect((await untilOutcome(fleet, rescued, 'done')).delegation.verdict).toBe('ok');
  expect(await newsOf(fleet, 'herd.rescue')).toHaveLength(2);
});

test('a child that is out of time is rescued and then closed, and rescue_secs: 0 closes it at once', async () => {
  const fleet = newFleet();
  fleet.configure('herd: {rescue_secs: 1}');
  const lead = await commandParent(fleet);
  const slow = await spawnScript(fleet, lead, 'touch half-done; echo begun; exec cat', {timeout_ms: 4000});
  await fleet.untilOutput(slow.id, 'begun');
  await untilOutcome(fleet, slow, 'timeout');
  expect((await fleet.untilAgent(slow.id, 'stopped')).reason).toContain('its time ran out');
  expect(await messagesOf(fleet, slow)).toMatchObject([
    {body: expect.stringMatching(/^Your time is up.*What was done/)},
  ]);
  expect(await lead.call('herd.take', {agent: slow.id})).toEqual({files: ['half-done']});

  fleet.configure('herd: {rescue_secs: 0}');
  await fleet.json(['daemon', 'restart']);
  await untilOutcome(fleet, await spawnScript(fleet, lead, 'exec cat', {timeout_ms: 1}), 'timeout');
  expect(await newsOf(fleet, 'herd.rescue')).toHaveLength(1);
  expect((await wakesOf(fleet, lead)).map(({outcome}) => outcome)).toEqual(['timeout', 'timeout']);
});

test("a question goes to the parent, stops the child's clock, and is answered by herd_reply", async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  const child = await spawnScript(fleet, lead, `${ASKS}; read -r answer; echo "$answer" >said; ${WRITES_REPORT}`);

  expect(await lead.call('herd.wait', {agent: child.id})).toMatchObject({
    outcome: 'blocked',
    question: 'Which colour?',
  });
  expect((await fleet.agent(child.id)).delegation.deadline).toBeNull();
  expect(await choicesOf(fleet)).toEqual([]);
  await expect(lead.call('herd.steer', {agent: child.id, text: 'Hurry'})).rejects.toThrow('waits for an answer');

  await lead.call('herd.reply', {agent: child.id, text: 'White; $(touch never)'});
  expect(await lead.call('herd.wait', {agent: child.id})).toMatchObject({outcome: 'done', question: null});
  expect(readAgentFile(child, 'checkout/said')).toContain('White; $(touch never)');
  expect(existsSync(agentFile(child, 'result/ask.json'))).toBe(false);
  await expect(lead.call('herd.reply', {agent: child.id, text: 'Red'})).rejects.toThrow('has no open question');
});

test('a question that is being written again is not taken back', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  const rewrites = 'for round in $(seq 20); do echo Which colour >"$CACO_RESULT_DIR/ask.json"; sleep 0.2; done';
  const script = `echo Which colour >"$CACO_RESULT_DIR/ask.json"; ${AWAITS_RELEASE}; ${rewrites}`;
  const child = await spawnScript(fleet, lead, `${script}; echo >"$CACO_RESULT_DIR/written" yes; exec cat`);
  await lead.call('herd.wait', {agent: child.id});
  release(fleet, child);
  await untilResult(child, 'written');

  const {log, outcome} = await lead.call('herd.report', {agent: child.id});
  expect(outcome).toBe('blocked');
  expect(log.map(({event}) => event)).not.toContain('answered');
});

test('a question that the parent leaves unanswered goes to the inbox, and its child outlives the parent', async () => {
  const fleet = newFleet();
  const lead = await lookalikeParent(fleet);
  const child = await spawnScript(fleet, lead, `${ASKS}; read -r answer; ${WRITES_REPORT}`);
  const [choice] = await untilChoices(fleet);
  expect(choice).toMatchObject({
    agent_id: child.id,
    question: 'Which colour?',
    detail: expect.stringMatching(/unanswered/),
  });

  await fleet.json(['agent', 'stop', 'lead']);
  await fleet.json(['choices', 'resolve', choice.id, '--text', 'White']);
  expect((await untilOutcome(fleet, child, 'done')).delegation).toMatchObject({verdict: 'ok', findings: []});
});

test('outcomes that come while the daemon is dead wake the parent once each', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  const script = `${AWAITS_RELEASE}; ${WRITES_REPORT}`;
  const children = [await spawnScript(fleet, lead, script), await spawnScript(fleet, lead, script)];
  for (const {id} of children) await fleet.untilAgent(id, 'running');

  await fleet.killDaemon();
  for (const child of children) release(fleet, child);
  for (const child of children) await untilResult(child, 'result.md');
  await fleet.json(['daemon', 'start']);
  for (const child of children) await untilOutcome(fleet, child, 'done');
  await fleet.killDaemon();
  await fleet.json(['daemon', 'start']);

  for (const {id} of children) await fleet.untilAgent(id, 'completed');
  expect((await wakesOf(fleet, lead)).map(({id}) => id).sort()).toEqual(children.map(({id}) => id).sort());
});

test("a file to read that is not there is warned of, and the operator's list says whose each child is", async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  fleet.write(`${lead.checkout}/draft.md`, '');
  const files = ['README.md', 'draft.md', ':(odd'];
  const child = await spawnScript(fleet, lead, 'exec cat', {name: 'theirs', files});
  const order = ['--definition', 'script', '--name', 'mine', '--task', 'exec cat # README.md must stay'];
  await fleet.json(['herd', 'spawn', ...order, ...files.flatMap((file) => ['--files', file])]);

  const unread = async (name) =>
    (await fleet.agent(name)).warnings.flatMap((text) => /read (.*),/.exec(text)?.[1] ?? []);
  expect(await unread(child.id)).toEqual([':(odd']);
  expect(await unread('mine')).toEqual(['draft.md', ':(odd']);
  expect((await fleet.run(['herd', 'status'])).stdout).toMatch(new RegExp(`theirs +${lead.id}.*mine +operator`, 's'));
});
