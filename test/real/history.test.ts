import {loadRecording} from '../../daemon-client/replay/recording.ts';
import {Projector} from '../../hooks/history/projector.ts';
import {textOf} from '../../hooks/screen/cells.ts';
import {sessionOf} from '../support/agents.ts';
import {fleetMaker} from '../support/fleet.ts';
import {until} from '../support/until.ts';
import {prepareHome} from './support/home.ts';
import {startScriptedModel} from './support/scripted-model.ts';
import {trustFolder} from './support/trust-folder.ts';

const makeFleet = fleetMaker();

let model;
let home;
beforeAll(async () => {
  model = await startScriptedModel();
  model.when('the lamp', {answer: 'The lamp is green.'});
  home = prepareHome(model);
});
afterAll(async () => {
  await model.stop();
  home.remove();
});

const trimmed = (lines) =>
  lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();

async function lastScreen(fleet) {
  const {source, frames} = await loadRecording(fleet.client, 'keeper');
  expect(source).toBe('terminal');
  return new Promise((resolve) => {
    const projector = new Projector(frames, () => {
      projector.close();
      resolve(trimmed(projector.rows.map(textOf)));
    });
    projector.show(frames.length - 1);
  });
}

test.each(['claude', 'codex', 'pi'])(
  'a replay of %s ends on the screen that tmux has, and its words are found',
  async (type) => {
    const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
    await fleet.json(['project', 'add', '.', '--trust']);
    const agent = await fleet.json([
      'agent',
      'new',
      `--type=${type}`,
      '--name=keeper',
      '--goal=Name the colour of the lamp',
    ]);
    if (type === 'claude') await trustFolder(fleet);
    await fleet.untilOutput('keeper', 'The lamp is green.');
    await fleet.untilAgent('keeper', ({activity}) => activity === 'idle');

    const live = () => trimmed(fleet.tmux('capture-pane', '-p', '-t', `=${sessionOf(agent)}:`).split('\n'));
    await until(
      'the replay to agree with tmux',
      async () => (await lastScreen(fleet)) === live(),
      async () => `${await lastScreen(fleet)}\n======\n${live()}`,
    );
    expect(await lastScreen(fleet)).toContain('The lamp is green.');

    const search = () => fleet.json(['search', 'lamp is green']);
    await until('the transcript to be written', async () =>
      (await search()).some(({source}) => source === 'transcript'),
    );
    expect(await search()).toMatchObject([{source: 'log'}, {source: 'transcript', part: 'assistant'}]);
  },
);
