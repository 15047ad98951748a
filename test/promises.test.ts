import {execFileSync} from 'node:child_process';
import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {offeredSurface, releasedSurface} from '../scripts/reference/surface.ts';
import {fleetMaker} from './support/fleet.ts';
import {aimRemote, storedState} from './support/released-state.ts';

const RELEASED = 'test/fixtures/released';

const newFleet = fleetMaker();

test('every command, flag, route, JSON key, config key, event and error code that was released is still offered', () => {
  const [released, offered] = [releasedSurface(), offeredSurface()];
  expect(released.get('command agent new')).toContain('--goal');
  const gone = [...released].flatMap(([subject, words]) =>
    [...words].filter((word) => !offered.get(subject)?.has(word)).map((word) => `${subject}: ${word}`),
  );
  expect(gone).toEqual([]);
});

const states = readdirSync(RELEASED).filter((name) => name.endsWith('.tar.gz'));

test.each(states)('what a release stored, in %s, opens whole and can be worked on', async (name) => {
  const fleet = newFleet();
  execFileSync('tar', ['-xzf', join(RELEASED, name), '--no-same-owner', '-C', fleet.folder]);
  const {bare} = aimRemote(fleet);
  expect(await fleet.json(['backup', 'restore', '../backup'])).toMatchObject({warnings: []});
  await fleet.json(['status']);
  expect(await storedState(fleet)).toMatchObject(JSON.parse(readFileSync(join(fleet.folder, 'expected.json'), 'utf8')));

  await fleet.json(['agent', 'complete', 'keeper-2', '--commit', '--wait']);
  expect(fleet.git(['show', 'main:wick.txt'], bare)).toBe('loose');
});
