import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {commandParent, spawnScript, WRITES_REPORT} from '../../support/delegation.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {delegateScript, untilWorker} from './workers/support.ts';

const newFleet = fleetMaker();
const onLinux = process.platform === 'linux' ? test : test.skip;

onLinux('the children and workers of a sandboxed agent are sandboxed, and can ask, report and be taken', async () => {
  const fleet = newFleet();
  fleet.allowProgram('bwrap');
  fleet.configure(`sandbox: {readable: [${fleet.bin}]}`);
  const diary = fleet.write(join(fleet.home, 'diary'), 'The lamp is low');
  const lead = await commandParent(fleet, ['--sandbox', '--orchestrate']);

  const script = `cat ${diary} >stolen; caco agent ask --question Colour; read -r colour; ${WRITES_REPORT}`;
  const child = await spawnScript(fleet, lead, script);
  expect(await lead.call('herd.wait', {agent: child.id})).toMatchObject({outcome: 'blocked'});
  await lead.call('herd.reply', {agent: child.id, text: 'White'});
  expect(await lead.call('herd.wait', {agent: child.id})).toMatchObject({outcome: 'done', verdict: 'ok'});
  expect(await lead.call('herd.take', {agent: child.id})).toEqual({files: ['stolen']});

  await delegateScript(lead, 'hello', `touch painted; cat stolen ${diary}; true`);
  expect((await untilWorker(lead, 'hello', 'done')).report).toMatch(/^cat: .*No such file or directory$/);
  expect(existsSync(join(lead.checkout, 'painted'))).toBe(true);
  expect((await lead.call('agent.family')).children).toMatchObject([{sandboxed: true}, {sandboxed: true}]);
});
