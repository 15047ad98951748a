import fc from 'fast-check';
import {nextMove, openCourse} from '../../../src/features/supervision/incident.ts';
import {statesOf} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {newsOf, untilNews} from '../../support/inbox.ts';
import {
  eventsOf,
  idleLookalike,
  installLookalike,
  notesOf,
  setProvider,
  spawnLookalike,
} from '../../support/lookalike.ts';
import {forAll} from '../../support/seeded.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const NUMBERS = [1, 2, 3, 4, 5];

test('B6: five limited agents and five queued are one incident, through a restart, and go on one by one', async () => {
  const fleet = installLookalike(newFleet());
  fleet.configure('governor: {retry_secs: 1, max_retry_secs: 2, stagger_secs: 1}');
  const limited = await Promise.all(NUMBERS.map((number) => idleLookalike(fleet, `limited-${number}`)));
  setProvider(fleet, 429);
  await fleet.json(['msg', 'broadcast', '--body', 'Go on']);
  for (const {id} of limited) await fleet.untilAgent(id, ({diagnosis}) => diagnosis === 'rate_limited');

  const queued = [];
  for (const number of NUMBERS) queued.push(await spawnLookalike(fleet, `queued-${number}`));
  expect(queued.map(({reason}) => reason)).toEqual(NUMBERS.map(() => 'held until the rate limit of claude lifts'));
  expect((await fleet.spawn('unrelated')).state).toBe('running');
  const {incidents} = await fleet.json(['status']);

  await fleet.killDaemon();
  expect((await fleet.json(['status'])).incidents).toMatchObject([
    {id: incidents[0].id, provider: 'claude', status: 'holding'},
  ]);
  const tries = () => limited.flatMap((agent) => notesOf(agent, 'prompt')).length;
  const before = tries();
  await until('two more tries', () => tries() >= before + 2);
  expect(Object.values(await statesOf(fleet)).filter((state) => state === 'pending')).toHaveLength(5);

  setProvider(fleet, undefined);
  await untilNews(fleet, 'provider.recovered');
  for (const {id} of [...limited, ...queued])
    await fleet.untilAgent(id, ({activity, diagnosis}) => activity === 'idle' && diagnosis === 'healthy');
  expect(await newsOf(fleet, 'provider.limited')).toHaveLength(1);
  expect(limited.map((agent) => eventsOf(agent, 'answered').length)).toEqual([2, 2, 2, 2, 2]);

  const starts = (await fleet.client.call('feed', {limit: 1000})).filter(
    ({kind, text}) => kind === 'agent.starting' && text.startsWith('queued'),
  );
  const times = starts.map(({at}) => Date.parse(at));
  expect(starts.map(({agent_id: id}) => id)).toEqual(queued.map(({id}) => id));
  // Each is let go a second after the last at the soonest, and starts at the monitor's next tick.
  expect(times[4] - times[0]).toBeGreaterThan(2000);
});

test('whenever a limit lifts, everyone is let go in the end, and never two within the stagger', () => {
  const policy = {retry_secs: 30, max_retry_secs: 300, stagger_secs: 5};
  const sizes = [fc.integer({min: 1, max: 8}), fc.integer({min: 0, max: 8}), fc.integer({min: 0, max: 2000})];
  forAll(sizes, (live, waiting, liftsAt) => {
    const members = Array.from({length: live}, (_, index) => ({
      id: `live-${index}`,
      isLimited: true,
      hasGivenUp: true,
    }));
    let queue = Array.from({length: waiting}, (_, index) => `queued-${index}`);
    let course = openCourse(
      members.map(({id}) => id),
      policy,
      0,
    );
    let lastTry = -Infinity;

    for (let second = 1; course && second < 3000; second += 1) {
      const move = nextMove(course, members, queue, policy, second * 1000);
      course = move.course;
      const started = queue.filter((id) => course?.released.includes(id));
      if (!move.wake && started.length === 0) continue;

      expect(second - lastTry).toBeGreaterThanOrEqual(second < liftsAt ? 30 : 5);
      expect(started.length).toBeLessThanOrEqual(second < liftsAt ? 0 : 1);
      lastTry = second;
      queue = queue.filter((id) => !started.includes(id));
      if (move.wake && second >= liftsAt) members.find(({id}) => id === move.wake).isLimited = false;
    }
    expect({course, queue, limited: members.filter(({isLimited}) => isLimited)}).toEqual({
      course: undefined,
      queue: [],
      limited: [],
    });
  });
});

test('a limit that comes back while agents are let go is the same incident, and holds again', () => {
  const lifting = {status: 'lifting', tries: 2, limited: ['a'], released: ['a'], next_at: new Date(0).toISOString()};
  const policy = {retry_secs: 30, max_retry_secs: 300, stagger_secs: 5};
  const {course} = nextMove(lifting, [{id: 'a', isLimited: true, hasGivenUp: true}], ['b'], policy, 0);
  expect(course).toMatchObject({status: 'holding', released: [], next_at: new Date(120_000).toISOString()});
});
