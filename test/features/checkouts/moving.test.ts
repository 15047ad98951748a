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

test("another repository, a plain folder and another project's folder are refused", async () => {
  const fleet = newFleet();
  await fleet.spawn('keeper');
  const stranger = fleet.makeRepository('stranger', {empty: true});
  fleet.commit({'other.txt': ''}, stranger);
  const whyNot = async (path) => (await fleet.refusal(['project', 'move', 'lighthouse', path])).message;
  expect(await whyNot(stranger)).toContain('has none of the history of lighthouse');
  expect(await whyNot(fleet.home)).toContain('is not a git repository');

  rename(fleet, '-moved');
  await fleet.json(['bd', 'list']);
  const {guidance} = await fleet.refusal(['project', 'move', 'lighthouse', '.']);
  await fleet.json(/`caco (.*?)`/.exec(guidance)[1].split(' '));
  expect(await fleet.json(['project', 'move', 'lighthouse', '.'])).toMatchObject({path: fleet.repository});
});

test('a repository that is gone is named by the list and the doctor, and the cockpit asks where it is', async () => {
  const fleet = newFleet();
  await fleet.spawn('keeper');
  const screen = await openCockpit(fleet, {cwd: fleet.folder});
  screen.press(':has moved', KEY.enter);
  await screen.shows('is where it was');

  rename(fleet, '-moved');
  for (const command of [['project', 'list'], ['doctor']]) {
    expect((await fleet.run(command, {all: true})).all).toContain('caco project move lighthouse PATH');
  }
  screen.press(':has moved', KEY.enter);
  await screen.shows('Where is lighthouse now?');
  screen.press('lighthouse-moved', KEY.enter);
  await screen.shows('lighthouse is now at');
  expect(await fleet.json(['project', 'list'])).toMatchObject([{path: fleet.repository, is_missing: false}]);
});
