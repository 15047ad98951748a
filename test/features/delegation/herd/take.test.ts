import {existsSync, readFileSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {changesOf} from '../../../support/agents.ts';
import {commandParent, spawnScript, WRITES_REPORT} from '../../../support/delegation.ts';
import {fleetMaker} from '../../../support/fleet.ts';

const newFleet = fleetMaker();

const LINES = 'one\ntwo\nthree\nfour\nfive\n';
const textIn = ({checkout}, path) => readFileSync(join(checkout, path), 'utf8');

async function finished(fleet, lead, script) {
  const {id} = await spawnScript(fleet, lead, `set -e; ${script}; ${WRITES_REPORT}`);
  return fleet.untilAgent(id, 'completed');
}

test("a child starts from its parent's uncommitted work, and take merges what it did with what the parent has done since", async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  fleet.write(join(lead.checkout, 'list.txt'), LINES);
  const child = await finished(
    fleet,
    lead,
    `sed -i s/one/ONE/ list.txt; git rm -q README.md; git commit -qm Gone; printf '\\0\\377' >'odd näme'; chmod +x odd*`,
  );
  expect(await changesOf(fleet, child)).toEqual({'README.md': 'deleted', 'list.txt': 'modified', 'odd näme': 'added'});

  fleet.write(join(lead.checkout, 'list.txt'), LINES.replace('five', 'FIVE'));
  const head = fleet.git(['rev-parse', 'HEAD'], lead.checkout);
  const {files} = await fleet.json(['herd', 'take', child.name], {env: lead.env});

  expect(files).toEqual(['README.md', 'list.txt', 'odd näme']);
  expect(textIn(lead, 'list.txt')).toBe('ONE\ntwo\nthree\nfour\nFIVE\n');
  expect(readFileSync(join(lead.checkout, 'odd näme'))).toEqual(Buffer.of(0, 255));
  expect(statSync(join(lead.checkout, 'odd näme')).mode & 0o100).toBe(0o100);
  expect(existsSync(join(lead.checkout, 'README.md'))).toBe(false);
  expect(fleet.git(['rev-parse', 'HEAD'], lead.checkout)).toBe(head);
  expect(fleet.git(['diff', '--cached', '--name-only'], lead.checkout)).toBe('');

  // What the parent undoes is not brought back by a second take.
  fleet.write(join(lead.checkout, 'list.txt'), LINES);
  expect(await lead.call('herd.take', {agent: child.id})).toEqual({files: []});
});

test('a conflict changes nothing and names the files, and prune keeps a child until it is taken', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  const child = await finished(fleet, lead, 'echo child >README.md; echo child >new.txt; echo child >secret.txt');
  const take = () => fleet.refusal(['herd', 'take', child.id]);

  fleet.write(join(lead.checkout, 'README.md'), 'parent\n');
  expect(await take()).toMatchObject({code: 'take_conflict', files: ['README.md'], exitCode: 1});
  fleet.git(['checkout', 'README.md'], lead.checkout);
  fleet.write(join(lead.checkout, '.gitignore'), 'secret.txt\n');
  fleet.write(join(lead.checkout, 'secret.txt'), 'parent\n');
  expect(await take()).toMatchObject({code: 'take_conflict', files: ['secret.txt']});
  expect([textIn(lead, 'secret.txt'), existsSync(join(lead.checkout, 'new.txt'))]).toEqual(['parent\n', false]);
  expect((await fleet.json(['prune', 'run'])).removed).toEqual([]);

  fleet.git(['clean', '-fdx'], lead.checkout);
  await lead.call('herd.take', {agent: child.id});
  expect((await fleet.json(['prune', 'run'])).removed).toEqual([child.id]);
  expect(textIn(lead, 'new.txt')).toBe('child\n');
});

test("the operator's own child starts from the target, and lands instead of being taken", async () => {
  const fleet = newFleet();
  await commandParent(fleet);
  const task = `echo lit >lamp.txt; git add lamp.txt; git commit -qm Lit; ${WRITES_REPORT}`;
  const child = await fleet.json(['herd', 'spawn', '--definition', 'script', '--task', task, '--sync']);
  await fleet.untilAgent(child.id, 'completed');

  expect(await fleet.refusal(['herd', 'take', child.id])).toMatchObject({code: 'child_invalid_state'});
  await fleet.json(['agent', 'complete', child.id, '--wait']);
  expect(fleet.git(['show', 'main:lamp.txt'])).toBe('lit');
});
