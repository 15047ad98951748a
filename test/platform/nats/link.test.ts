import {randomBytes} from 'node:crypto';
import {once} from 'node:events';
import {setImmediate} from 'node:timers/promises';
import {FRAME, Link, WINDOW_BYTES} from '../../../src/platform/nats/link.ts';

/** Two ends that hand each other their frames on a later tick. `passes` may drop one. */
function linked(passes = () => true) {
  const carried = {bytes: 0};
  const to = (index) => (frame) => {
    if (frame.kind === FRAME.data) carried.bytes += frame.payload.length;
    if (passes(frame)) void setImmediate().then(() => ends[index].destroyed || ends[index].receive(frame));
  };
  const ends = [new Link(to(1)), new Link(to(0))];
  return [...ends, carried];
}

test.each([0, 1, 65_536, 65_537, WINDOW_BYTES, 5 * WINDOW_BYTES + 3])(
  '%i bytes arrive whole, both ways',
  async (size) => {
    const [near, far] = linked();
    const bytes = randomBytes(size);
    far.pipe(far);
    near.end(bytes);
    expect(Buffer.concat(await near.toArray()).equals(bytes)).toBe(true);
  },
);

test('a writer waits for a reader that does not read, and goes on when it does', async () => {
  const [near, far, carried] = linked();
  near.end(Buffer.alloc(20 * WINDOW_BYTES));
  for (let tick = 0; tick < 100; tick += 1) await setImmediate();
  expect(carried.bytes).toBe(WINDOW_BYTES);
  expect(Buffer.concat(await far.toArray())).toHaveLength(20 * WINDOW_BYTES);
});

test('a lost frame breaks both ends, and nothing after it is delivered', async () => {
  const [near, far] = linked(({payload}) => payload.toString() !== 'two');
  const read = [];
  far.on('data', (bytes) => read.push(bytes.toString()));
  for (const word of ['one', 'two', 'three']) near.write(word);
  const errors = await Promise.all([once(far, 'error'), once(near, 'error')]);
  expect(errors.flat().map(({message}) => message)).toEqual([
    expect.stringMatching(/lost/),
    expect.stringMatching(/closed/),
  ]);
  expect(read).toEqual(['one']);
});

test('what was sent before an end closed is still read, however late', async () => {
  const [near, far] = linked();
  near.end('last words');
  await once(near, 'finish');
  near.destroy();
  for (let tick = 0; tick < 10; tick += 1) await setImmediate();
  expect(Buffer.concat(await far.toArray()).toString()).toBe('last words');
});
