import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {REPORT} from '../support/delegation.ts';
import {fleetMaker} from '../support/fleet.ts';
import {installLookalike} from '../support/lookalike.ts';
import {profile, saveProfile} from '../support/profiles.ts';
import {KEY, openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

const selected = (name) => new RegExp(`▌. (. |▸\\d+ )?${name}`);
const setActivity = (fleet, agent, activity) => fleet.client.call('agent.status.set', {agent, activity, text: ''});

/** `lead` starts a child of each name. All of them then print what they are sent. */
async function family(fleet, names, frontmatter = 'type: command\ncommand: echo "a child is here"; exec cat') {
  saveProfile(fleet, 'painter', profile(frontmatter));
  const spawns = names.map(
    (name) => `caco herd spawn --definition painter --name ${name} --task 'Paint docs/${name}.md'`,
  );
  const lead = await fleet.spawn('lead', `${spawns.join(' && ')} && echo delegated; exec cat`);
  await fleet.untilOutput('lead', '\ndelegated');
  return [lead, ...(await Promise.all(names.map((name) => fleet.untilAgent(name, 'running'))))];
}

async function finish(fleet, agent, text) {
  await fleet.client.call('agent.result', {agent, text});
  await setActivity(fleet, agent, 'idle');
  await fleet.untilAgent(agent, ({state, delegation}) => delegation.outcome && state !== 'running');
}

test('children stand under their parent and fold, but not one that needs you, and Enter opens the pane or the report', async () => {
  const fleet = newFleet();
  await fleet.spawn('stranger');
  await family(fleet, ['stairs', 'door', 'rail']);
  await finish(fleet, 'stairs', REPORT);
  await finish(fleet, 'door', 'READY, \x1b]0;pwned\x07 and painted.');
  const screen = await openCockpit(fleet);
  await screen.shows(
    /stranger[^]* lead[^]*2\/3 done[^]*├ stairs[^]*│ done · ok[^]*├ door[^]*│ done · suspect[^]*└ rail[^]*at work/,
  );

  screen.press('G', KEY.enter);
  await screen.shows('a child is here', 'typing');
  screen.press(KEY.leave, 'k', KEY.enter);
  await screen.shows(selected('door'), /verdict +suspect/, /findings +\w/, 'and painted.', 'Paint docs/door.md');
  expect(screen.output).not.toContain('\x1b]0;pwned');
  screen.press('k');
  await screen.shows(/verdict +ok/, '## Remaining work');

  screen.press('c');
  await screen.shows('▌● ▸3 lead', 'delegated', 'c unfold');
  expect(screen.has('Report')).toBe(false);
  await fleet.client.call('agent.status.set', {agent: 'rail', activity: 'asking', text: 'May I?'});
  await screen.shows(/NEEDS YOU.*\n.*▌● ▸2 lead[^]*\? └ rail[^]*WORKING.*\n.*stranger/);
  screen.press(':stairs', KEY.enter);
  await screen.shows(selected('stairs'), '▸1 lead');
  screen.press('/verdict:suspect', KEY.enter);
  await screen.shows('▌■ door', '1 of 1');
});

test('y answers a child, I steers it, A takes its changes or names a conflict, and W closes the rest', async () => {
  const fleet = newFleet();
  const [lead, stairs, door] = await family(fleet, ['stairs', 'door', 'rail']);
  await fleet.client.call('agent.ask', {agent: 'stairs', question: 'Which colour?'});
  await setActivity(fleet, 'stairs', 'idle');
  const screen = await openCockpit(fleet, {columns: 80, rows: 24});
  await screen.shows('HELD UP', /├ stairs.*blocked/);

  screen.press('jy');
  await screen.shows('Reply to stairs', '> Which colour?');
  screen.press('Chalk', KEY.esc, 'y', ' white', KEY.enter);
  await fleet.untilOutput('stairs', 'Chalk white');
  screen.press('jI', 'Use a wide brush', KEY.enter);
  await setActivity(fleet, 'door', 'idle');
  await fleet.untilOutput('door', 'Use a wide brush');

  for (const {checkout, name} of [stairs, door]) fleet.write(join(checkout, 'README.md'), `painted by ${name}\n`);
  screen.press('kA');
  await screen.shows('Take stairs?', '❯ Cancel');
  screen.press('y');
  await screen.shows('stairs gave 1 file to lead: README.md');
  screen.press('jAy');
  await screen.shows(/✗ door: .*README\.md/s);
  expect(readFileSync(join(lead.checkout, 'README.md'), 'utf8')).toBe('painted by stairs\n');

  screen.press('Wy');
  await screen.shows('door is closed');
  screen.press('gW');
  await screen.shows('Close the children of lead?', 'rail · running');
  screen.press('y');
  await fleet.untilAgent('rail', 'stopped');
  screen.press('A');
  await screen.shows('lead has no parent to take its changes');
  expect((await fleet.agent('lead')).state).toBe('running');
});

test("a parent's row and the table have the cost of its children", async () => {
  const fleet = installLookalike(newFleet());
  // Each turn costs $1.50, and without a rescue a child has only one.
  fleet.configure('prices: [{model: DEMO-*, input: 1000, output: 5000}]\nherd: {rescue_secs: 0}\n');
  await fleet.spawn('stranger');
  await family(fleet, ['stairs', 'door'], 'type: claude');
  const screen = await openCockpit(fleet, {columns: 200});
  await screen.shows('$3.00 in all · 0/2 done', /no result.* · \$1\.50/);
  screen.press('+');
  await screen.shows(/ lead .* \$3\.00 +│/, /└ door .* \$1\.50 +│/);
});
