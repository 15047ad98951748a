import {lstatSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {readAgentFile} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {dormantAgent, installPiStandIn, spawnHeadless} from '../../support/headless.ts';

const makeFleet = fleetMaker();
const RELINK = ['prune', 'run', '--pi-package-cache'];

test('copied packages become links, unless they hold work, and no checkout is deleted', async () => {
  const fleet = installPiStandIn(makeFleet());
  const names = ['lamp', 'horn', 'bell'];
  const settings = JSON.stringify({packages: names.map((name) => `git:example.com/team/${name}`)});
  fleet.commit({'.pi/settings.json': settings, '.pi/git/.gitignore': '*\n!.gitignore\n'});
  fleet.write(join(fleet.home, '.pi/agent/settings.json'), settings);
  const upstream = fleet.makeRepository('upstream');
  const clone = (folder, name) => fleet.git(['clone', upstream, join(folder, 'git/example.com/team', name)]);
  for (const name of ['lamp', 'horn']) clone(join(fleet.home, '.pi/agent'), name);

  const [live, ended] = [await spawnHeadless(fleet, 'pico', 'live'), await dormantAgent(fleet, 'ended')];
  await fleet.json(['agent', 'stop', 'ended']);
  for (const name of names) clone(join(live.checkout, '.pi'), name);
  clone(join(ended.checkout, '.pi'), 'lamp');
  const copy = ({checkout}, name) => join(checkout, '.pi/git/example.com/team', name);
  const isLink = (agent, name) => lstatSync(copy(agent, name)).isSymbolicLink();
  fleet.write(join(copy(live, 'horn'), 'README.md'), 'Louder\n');

  expect((await fleet.run([...RELINK, '--dry-run'])).stdout).toContain('Would remove 2 copied packages');
  expect(isLink(live, 'lamp')).toBe(false);

  const [, token] = /CACO_TOKEN='?([^'\n]+)/.exec(readAgentFile(live, 'runs/1/env.sh'));
  const inside = {env: {CACO_TOKEN: token, CACO_AGENT_ID: live.id}};
  for (const args of [RELINK, ['prune', 'run'], ['prune', 'run', '--current-agent']]) {
    expect(await fleet.refusal(args, inside)).toMatchObject({code: 'forbidden'});
  }
  expect((await fleet.refusal([...RELINK, '--current-agent'])).message).toContain('only inside an agent');
  expect((await fleet.json([...RELINK, '--current-agent'], inside)).kept.map(({reason}) => reason)).toEqual([
    expect.stringMatching(/horn: .*uncommitted files: README.md/),
    expect.stringMatching(/bell: there is no shared copy/),
  ]);
  expect([...names.map((name) => isLink(live, name)), isLink(ended, 'lamp')]).toEqual([true, false, false, false]);

  expect(await fleet.json(RELINK)).toMatchObject({removed: [], sizes: [{id: ended.id}]});
  expect(isLink(ended, 'lamp')).toBe(true);

  expect(await fleet.json(['prune', 'run'])).toMatchObject({removed: [ended.id]});
  expect(readFileSync(join(copy(live, 'lamp'), 'README.md'), 'utf8')).toBe('# Lighthouse\n');
});
