import {chmodSync} from 'node:fs';
import {join} from 'node:path';
import {untilTurn, workOf} from '../features/lineage/support.ts';
import {fleetMaker} from '../support/fleet.ts';
import {editIn} from '../support/landing.ts';
import {prepareHome} from './support/home.ts';
import {startScriptedModel} from './support/scripted-model.ts';
import {trustFolder} from './support/trust-folder.ts';

const makeFleet = fleetMaker();
const KEY = 'sk-ant-0123456789abcdef';

let model;
let home;
beforeAll(async () => {
  model = await startScriptedModel();
  home = prepareHome(model);
});
afterAll(async () => {
  await model.stop();
  home.remove();
});

/** Scripts the next turn of whoever has the goal. */
function willWrite(type) {
  model.when('Build the lighthouse', {
    write: {file: `${type}.txt`, content: `by ${type}\n`},
    answer: `${type} rests. ${KEY}`,
  });
}

const lastPrompt = () =>
  model.requests.at(-1).messages.findLast(({role, text}) => role === 'user' && text.includes('Build')).text;

test('work passes from Claude Code to Codex to pi and back, with its uncommitted files and a brief', async () => {
  const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
  await fleet.json(['project', 'add', '.', '--trust']);
  willWrite('claude');
  let agent = await fleet.json(['agent', 'new', '--type=claude', '--name=keeper', '--goal=Build the lighthouse']);
  await trustFolder(fleet);
  await untilTurn(fleet, agent, 1);
  fleet.git(['commit', '--allow-empty', '--message=Lay the foundation'], agent.checkout);
  editIn(fleet, agent, {'README.md': 'edited\r\n', 'run.sh': 'echo\n'});
  chmodSync(join(agent.checkout, 'run.sh'), 0o755);

  for (const type of ['codex', 'pi']) {
    const [before, work] = [agent, workOf(fleet, agent)];
    willWrite(type);
    agent = (await fleet.json(['agent', 'wip-handoff', before.id, `--type=${type}`])).successor;
    await untilTurn(fleet, agent, 1);

    expect(workOf(fleet, agent)).toMatchObject({head: work.head});
    expect(workOf(fleet, agent).files).toEqual({...work.files, [`${type}.txt`]: `file by ${type}\n`});
    expect(lastPrompt()).toMatch(/^Build the lighthouse\s+\[caco-handoff\][^]*Lay the foundation[^]*run\.sh/);
    expect(lastPrompt()).toContain(`assistant: ${before.type} rests. ***`);
    expect(workOf(fleet, before)).toEqual(work);
    expect((await fleet.agent(before.id)).state).toBe('stopped');
  }

  model.when('Build the lighthouse', {answer: 'Back again.'});
  const rewind = ['decision-point', 'rewind', agent.id, '--decision-point-id=turn-1', '--type=claude'];
  const {successor, decision_point: point} = await fleet.json(rewind);
  await trustFolder(fleet);
  await fleet.untilOutput(successor.id, 'Back again.');
  expect(point.summary).toBe('Build the lighthouse');
  expect(lastPrompt()).toContain('assistant: pi rests. ***');
  expect(workOf(fleet, successor).status).toBe('M README.md\n?? claude.txt\n?? codex.txt\n?? pi.txt\n?? run.sh');
  expect(JSON.stringify(model.requests.at(-1))).not.toContain(KEY);
});
