import type {Incident} from '../../../daemon-client/records/health.ts';
import type {Config} from '../../platform/config/schema.ts';
import {isDue, secondsAfter} from '../../platform/time.ts';

type Policy = Config['governor'];

export interface Course extends Pick<Incident, 'status' | 'next_at'> {
  tries: number;
  /** The agents that were limited at the last look. */
  limited: string[];
  /** The agents that have been let go since it began to lift. */
  released: string[];
}

/** A live agent of the provider. */
export interface Member {
  id: string;
  isLimited: boolean;
  /** Its turn has ended and no message is on its way, so it will not try the provider again by itself. */
  hasGivenUp: boolean;
}

export interface Move {
  /** Nothing, once the incident is over. */
  course: Course | undefined;
  /** The agent to ask to try again. */
  wake?: string | undefined;
}

export function openCourse(limited: string[], policy: Policy, now: number): Course {
  return {status: 'holding', tries: 0, limited, released: [], next_at: secondsAfter(now, policy.retry_secs)};
}

/** While a limit holds, one agent at a time tries it. Once one gets through, the rest follow one by one, then the queue. */
export function nextMove(
  course: Course,
  members: readonly Member[],
  queued: readonly string[],
  policy: Policy,
  now: number,
): Move {
  const limited = members.filter(({isLimited}) => isLimited);
  const current = {...course, limited: limited.map(({id}) => id)};
  const longestWait = Math.max(policy.retry_secs, policy.max_retry_secs, policy.stagger_secs);
  const isTime = isDue(course.next_at, longestWait, now);
  const staggered = secondsAfter(now, policy.stagger_secs);
  const holding = (tries: number): Course => {
    const waitSecs = Math.min(policy.retry_secs * 2 ** tries, Math.max(policy.retry_secs, policy.max_retry_secs));
    return {...current, status: 'holding', tries, released: [], next_at: secondsAfter(now, waitSecs)};
  };

  if (course.status === 'holding') {
    const gotThrough = members.some(({id, isLimited}) => !isLimited && course.limited.includes(id));
    if (gotThrough || (isTime && limited.length === 0))
      return {course: {...current, status: 'lifting', next_at: staggered}};
    const idle = limited.filter(({hasGivenUp}) => hasGivenUp);
    if (!isTime || idle.length === 0) return {course: current};
    return {course: holding(course.tries + 1), wake: idle[course.tries % idle.length]?.id};
  }

  const isLimitedAgain = ({id, hasGivenUp}: Member) =>
    !course.limited.includes(id) || (hasGivenUp && course.released.includes(id));
  if (limited.some(isLimitedAgain)) return {course: holding(course.tries)};

  const isHeld = (id: string) => !course.released.includes(id);
  const sleeper = limited.find(({id, hasGivenUp}) => hasGivenUp && isHeld(id))?.id;
  const next = sleeper ?? queued.find(isHeld);
  if (next === undefined) return {course: limited.length === 0 ? undefined : current};
  if (!isTime) return {course: current};
  return {course: {...current, released: [...course.released, next], next_at: staggered}, wake: sleeper};
}
