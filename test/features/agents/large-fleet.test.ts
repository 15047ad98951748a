import {readdirSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {CHECKOUTS_A_PACKING} from '../../../src/features/checkouts/ref-packer.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {until} from '../../support/until.ts';

/** More than the monitor watches closely, and more than go down at once. */
const AGENTS = 103;

const newFleet = fleetMaker();

test('a large fleet has its refs packed, sees an exit among its starts, and goes down with all its work kept', async () => {
  const fleet = newFleet();
  await fleet.json(['status']);
  const command = 'echo "$CACO_AGENT_ID" >mine.txt; echo written; exec cat';
  const order = {command, cwd: fleet.repository, environment: fleet.environment, sync: true};
  const agents = [];
  while (agents.length < AGENTS) agents.push(await fleet.client.call('agent.new', order));

  const [first, quitter] = agents;
  await fleet.untilOutput(quitter.id, 'written');
  process.kill(quitter.pid, 'SIGKILL');
  const last = await fleet.client.call('agent.new', order);
  await fleet.untilAgent(quitter.id, 'failed');
  await fleet.untilOutput(last.id, 'written');

  const {stopped} = await fleet.client.call('fleet.stop', {});
  expect(stopped).toHaveLength(AGENTS);
  const all = await fleet.json(['agent', 'list', '--all']);
  expect(all.filter(({state}) => state === 'stopped')).toHaveLength(AGENTS);
  expect(all.filter(({changes, warnings}) => changes.files !== 1 || warnings.length > 0)).toEqual([]);

  const projects = join(fleet.stateFolder, 'projects');
  const canonical = join(
    projects,
    readdirSync(projects).find((name) => name.endsWith('.git')),
  );
  const packedCheckouts = () => new Set(readFileSync(join(canonical, 'packed-refs'), 'utf8').match(/checkouts\/\w+/g));
  await until('the refs to be packed', () => packedCheckouts().size > AGENTS - 2 * CHECKOUTS_A_PACKING);
  const kept = fleet.git(['--git-dir', canonical, 'for-each-ref', 'refs/caco/checkouts/*/kept/1']);
  expect(kept.split('\n')).toHaveLength(AGENTS + 1);

  rmSync(first.checkout, {recursive: true});
  await fleet.json(['agent', 'restore', first.id]);
  expect(readFileSync(join(first.checkout, 'mine.txt'), 'utf8')).toContain(first.id);
}, 300_000);
