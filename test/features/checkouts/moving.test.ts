import {renameSync} from 'node:fs';
import {fleetMaker} from '../../support/fleet.ts';
import {agentWithWork, untilRadar} from '../../support/landing.ts';
import {KEY, openCockpit} from '../../support/screen.ts';

const newFleet = fleetMaker();

function rename(fleet, ending) {
  const folder = `${fleet.repository}${ending}`;
  renameSync(fleet.repository, folder);
  fleet.repository = folder;
}

test('a renamed repository keeps its beads and its trust, and old and new agents share a radar and land there', async () => {
  const fleet = newFleet();
  await fleet.json(['project', 'add', '.', '--trust']);
  const bead = await fleet.json(['bd', 'create', '--title', 'Paint']);
  await agentWithWork(fleet, 'old', {'lamp.txt': 'lit\n'});
  for (const ending of ['-moved', '-again']) {
    rename(fleet, ending);
    expect(await fleet.json(['project', 'move', 'lighthouse', '.'])).toMatchObject({
      path: fleet.repository,
      trusted: true,
    });
  }

  expect(await fleet.json(['bd', 'list'])).toMatchObject([{id: bead.id}]);
  fleet.commit({'lamp.txt': 'dark\n'});
  await untilRadar(fleet, 'old main: lamp.txt');
  fleet.git(['reset', '--hard', 'HEAD^']);
  await agentWithWork(fleet, 'new', {'lamp.txt': 'dim\n'});
  expect(await fleet.json(['agent', 'conflicts'])).toMatchObject([{names: ['old', 'new'], files: ['lamp.txt']}]);
  await fleet.json(['agent', 'complete', 'old', '--wait']);
  expect(fleet.git(['show', 'main:lamp.txt'])).toBe('lit');
  expect(await fleet.json(['project', 'list'])).toHaveLength(1);
});

test('another repository, a plain folder and the folder of a project that is in use are refused', async () => {
  const fleet = newFleet();
  await fleet.spawn('keeper');
  const stranger = fleet.makeRepository('stranger', {empty: true});
  fleet.commit({'other.txt': ''}, stranger);
  const whyNot = async (path) => (await fleet.refusal(['project', 'move', 'lighthouse', path])).message;
  expect(await whyNot(stranger)).toContain('has none of the history of lighthouse');
  expect(await whyNot(fleet.home)).toContain('is not a git repository');

  rename(fleet, '-moved');
  await fleet.json(['bd', 'create', '--title', 'Paint']);
  const {guidance} = await fleet.refusal(['project', 'move', 'lighthouse', '.']);
  await fleet.json(/`caco (.*?)`/.exec(guidance)[1].split(' '));
  expect(await fleet.json(['project', 'move', 'lighthouse', '.'])).toMatchObject({path: fleet.repository});
});

test('a repository that is gone is named by the list, the doctor and the watchdog, and the cockpit asks where it is', async () => {
  const fleet = newFleet();
  await fleet.spawn('keeper');
  const screen = await openCockpit(fleet, {cwd: fleet.folder});
  screen.press(':has moved', KEY.enter);
  await screen.shows('is where it was');

  rename(fleet, '-moved');
  for (const command of [['project', 'list'], ['doctor'], ['watchdog']]) {
    expect((await fleet.run(command, {all: true})).all).toContain('caco project move lighthouse PATH');
  }
  await fleet.json(['bd', 'list']);
  await screen.shows('if it is lighthouse, whose folder is gone');
  screen.press(':has moved', KEY.enter);
  await screen.shows('Where is lighthouse now?');
  screen.press('lighthouse-moved', KEY.enter);
  await screen.shows('lighthouse is now at');
  expect(await fleet.json(['project', 'list'])).toMatchObject([{path: fleet.repository, is_missing: false}]);
});

test('no work lands in another repository that has taken the path, and the true one can still be named', async () => {
  const fleet = newFleet();
  await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  rename(fleet, '-moved');
  const stranger = fleet.makeRepository('lighthouse', {empty: true});
  fleet.commit({'other.txt': ''}, stranger);

  const {message} = await fleet.refusal(['agent', 'complete', 'keeper', '--wait']);
  expect(message).toContain('has none of the history that the work began from');
  expect(fleet.git(['ls-tree', '--name-only', 'main'], stranger)).toBe('other.txt');

  await fleet.json(['project', 'move', 'lighthouse', '.']);
  await fleet.json(['agent', 'complete', 'keeper', '--wait']);
  expect(fleet.git(['show', 'main:lamp.txt'])).toBe('lit');
});

test('work lands on an amended first commit, and after a rebase on a history that was rewritten for good', async () => {
  const fleet = newFleet();
  await agentWithWork(fleet, 'one', {'one.txt': ''});
  await agentWithWork(fleet, 'two', {'two.txt': ''});
  fleet.git(['commit', '--amend', '--message', 'Begin']);
  await fleet.json(['agent', 'complete', 'one', '--wait']);

  fleet.git(['reflog', 'expire', '--expire=now', '--all']);
  fleet.git(['gc', '--prune=now']);
  const {message} = await fleet.refusal(['agent', 'complete', 'two', '--wait']);
  await fleet.json(/`caco (agent rebase .*?)`/.exec(message)[1].split(' '));
  await fleet.json(['agent', 'complete', 'two', '--wait']);
  expect(fleet.git(['ls-tree', '--name-only', 'main'])).toBe('README.md\none.txt\ntwo.txt');
});
