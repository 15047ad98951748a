import {offeredSurface, releasedSurface} from '../scripts/reference/surface.ts';

test('every command, flag, route, JSON key, config key, event and error code that was released is still offered', () => {
  const [released, offered] = [releasedSurface(), offeredSurface()];
  expect(released.get('command agent new')).toContain('--goal');
  const gone = [...released].flatMap(([subject, words]) =>
    [...words].filter((word) => !offered.get(subject)?.has(word)).map((word) => `${subject}: ${word}`),
  );
  expect(gone).toEqual([]);
});
