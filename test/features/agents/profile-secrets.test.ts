import {execFileSync} from 'node:child_process';
import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {typeLine, untilResult} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {untilChoices} from '../../support/inbox.ts';
import {idleLookalike, installLookalike, untilNotes} from '../../support/lookalike.ts';
import {filesThatMatch, profile, saveProfile} from '../../support/profiles.ts';

const newFleet = fleetMaker();

const SECRETS = {filed: 'otter-slides-down-the-bank', written: 'heron-waits-in-reeds', shell: 'vole-hides-in-roots'};
const ANY_SECRET = new RegExp(Object.values(SECRETS).join('|'));

const CONFIG = `
env:
  ANTHROPIC_AUTH_TOKEN: {file: secrets/anthropic}
  ANTHROPIC_BASE_URL: http://127.0.0.1:1/everyone
  TIDES_KEY: ${SECRETS.written}
projects:
  - name: lighthouse
    env: {ANTHROPIC_BASE_URL: 'http://127.0.0.1:1/lighthouse'}
    integration: {check: 'echo checked with $OPENAI_API_KEY; false'}
`;

function configured() {
  const fleet = newFleet({environment: {OPENAI_API_KEY: SECRETS.shell, ANTHROPIC_AUTH_TOKEN: 'from-the-shell'}});
  fleet.configure(CONFIG);
  return {fleet, file: fleet.write(join(fleet.stateFolder, 'secrets/anthropic'), `\ufeff${SECRETS.filed}\r\n`)};
}

test("an agent's variables come from --env, its project, the config and the shell, in that order", async () => {
  const {fleet, file} = configured();
  const report = 'echo "$ANTHROPIC_AUTH_TOKEN $ANTHROPIC_BASE_URL $TIDES_KEY $OPENAI_API_KEY" >"$CACO_RESULT_DIR/$RUN"';
  const agent = await fleet.spawn('keeper', `${report}; exec cat`, ['--env', 'TIDES_KEY=own', '--env', 'RUN=first']);
  expect(await untilResult(agent, 'first')).toBe(`${SECRETS.filed} http://127.0.0.1:1/lighthouse own ${SECRETS.shell}`);

  fleet.write(file, 'rotated-since');
  await fleet.json(['agent', 'stop', 'keeper']);
  await fleet.json(['agent', 'resume', 'keeper', '--env', 'RUN=second', '--env', 'ANTHROPIC_BASE_URL=here']);
  expect(await untilResult(agent, 'second')).toBe(`rotated-since here own ${SECRETS.shell}`);

  rmSync(file);
  const missing = expect.stringContaining(`env.ANTHROPIC_AUTH_TOKEN: the secret file ${file} is missing`);
  expect(await fleet.json(['config', 'validate'])).toMatchObject({warnings: [missing]});
  expect(await fleet.json(['agent', 'refresh', 'keeper'])).toMatchObject({state: 'running', warnings: [missing]});
  expect(await fleet.refusal(['agent', 'new', '--command', 'true'])).toMatchObject({message: missing});
});

test("no secret reaches a log, the feed, the store or a process's arguments, even when agents print it", async () => {
  const {fleet} = configured();
  installLookalike(fleet);
  const server = 'mcpServers:\n  tides: {command: tides, env: {KEY: "${TIDES_KEY}"}}';
  saveProfile(fleet, 'leaky', profile(`${server}\nhooks: {on_start: 'echo "$TIDES_KEY"'}`));
  for (const type of ['codex', 'pi']) {
    // It stays, so that its arguments can be seen.
    fleet.installScript(type, 'echo "$ANTHROPIC_AUTH_TOKEN"; cat');
    await fleet.json(['agent', 'new', '--type', type, '--name', type, '--goal', 'Go', '--profile', 'leaky', '--async']);
  }
  const all = '$ANTHROPIC_AUTH_TOKEN $TIDES_KEY $OPENAI_API_KEY';
  const keeper = await fleet.spawn('keeper', 'while read -r line; do eval "$line"; done');
  await fleet.json(['daemon', 'restart']);

  typeLine(
    fleet,
    keeper,
    `echo "keys: ${all}"; caco agent status set "I hold ${all}"; git commit --allow-empty -qm Work`,
  );
  await fleet.untilAgent('keeper', ({note}) => note === 'I hold *** *** ***');
  await fleet.untilOutput('keeper', 'keys: *** *** ***');
  for (const type of ['codex', 'pi']) await fleet.untilOutput(type, '***\n***');

  const asker = await idleLookalike(fleet, 'asker');
  typeLine(fleet, asker, `run: curl -u ${SECRETS.filed}`);
  const [choice] = await untilChoices(fleet);
  expect(choice).toMatchObject({question: 'curl -u ***', options: ['Allow', 'Deny']});

  const processes = execFileSync('ps', ['-A', '-ww', '-o', 'args='], {encoding: 'utf8'});
  expect(processes).toContain('mcp_servers.tides=');
  expect(processes).not.toMatch(ANY_SECRET);
  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  await untilNotes(asker, 'ran');

  fleet.commit({'lamp.txt': 'lit\n'}, keeper.checkout);
  await fleet.refusal(['agent', 'reintegrate', 'keeper', '--wait']);
  expect((await fleet.json(['landing', 'log', 'keeper'])).text).toContain('checked with ***');
  await fleet.spawn('crasher', `echo "${all}"; exit 1`, ['--async']);
  expect(await fleet.untilAgent('crasher', 'failed')).toMatchObject({last_output: '*** *** ***'});

  for (const command of [['feed'], ['config', 'show'], ['agent', 'list']]) {
    expect(JSON.stringify(await fleet.json(command))).not.toMatch(ANY_SECRET);
  }
  await fleet.json(['down']);
  // The last is the stand-in's own record of what it was asked.
  const homes = ['anthropic', 'config.yaml', 'environment.json', 'events.jsonl'];
  expect(filesThatMatch(fleet.stateFolder, ANY_SECRET)).toEqual(homes);
});

test('a message that holds a secret arrives as it was written, and has its receipt', async () => {
  const fleet = installLookalike(configured().fleet);
  const agent = await idleLookalike(fleet, 'keeper');
  const body = `Use ${SECRETS.filed} from now on`;
  expect(await fleet.json(['msg', 'send', 'keeper', '--body', body, '--wait'])).toMatchObject({status: 'accepted'});
  expect((await untilNotes(agent, 'prompt', 2)).at(-1)).toContain(body);
});
