import {Refusal} from '../../../daemon-client/errors.ts';
import type {DecisionPoint} from '../../../daemon-client/records/decision-point.ts';
import type {Checkpoint} from '../../../daemon-client/records/review.ts';
import {git, splitZ} from '../../platform/git/git.ts';
import {targetRef} from '../checkouts/canonical.ts';
import {readOnly} from '../checkouts/checkout-choice.ts';
import type {CheckoutRow} from '../checkouts/checkout-row.ts';
import {isObserver} from '../checkouts/git-folders.ts';

export const CAPTURE = 'capture';
export const HANDOFF = 'handoff';
const MOST_COMMITS = 1000;
const ID_DIGITS = 12;

/** A decision point as the store and git know it, before its texts are made. */
export interface Point extends Omit<
  DecisionPoint,
  'agent_id' | 'bead' | 'branch' | 'diff_excerpt' | 'session_excerpt'
> {
  /** That of its kept checkpoint. A commit has none. */
  number: number | undefined;
}

/** Every point of a checkout as of its last checkpoint, oldest first. It changes nothing. */
export async function pointsOf(checkout: CheckoutRow, kept: readonly Checkpoint[]): Promise<Point[]> {
  const [commits, heads] = await Promise.all([commitsOf(checkout), headsOf(checkout, kept)]);

  // A commit's date has whole seconds, and is whatever the agent says. Its place is before the first checkpoint with it.
  const points: Point[] = [];
  const place = (due: readonly Point[], before: string) => {
    for (const commit of due) {
      const [, at = before] = [points.at(-1)?.at ?? '', commit.at, before].sort();
      points.push({...commit, at});
    }
  };
  kept.forEach((checkpoint, index) => {
    const head = heads[index];
    if (!head) return;
    place(commits.splice(0, commits.findIndex((commit) => commit.head === head) + 1), checkpoint.at);
    points.push(ofCheckpoint(checkpoint, head));
  });
  place(commits, new Date().toISOString());
  return points;
}

function ofCheckpoint({number, turn, reason, commit, changes, at}: Checkpoint, head: string): Point {
  const kind = turn ? 'turn' : reason === CAPTURE || reason === HANDOFF ? 'capture' : 'checkpoint';
  return {id: `${kind}-${turn ?? number}`, kind, turn, summary: reason, head, checkpoint: commit, changes, at, number};
}

/** Takes a point's ID, a turn's number, or the start of a commit's hash. */
export function findPoint(points: readonly Point[], text: string, agent: {id: string; name: string}): Point {
  const wanted = text.trim().toLowerCase();
  const hash = /^(?:commit-)?([\da-f]{7,})$/.exec(wanted)?.[1];
  const found =
    points.find(({id}) => id === wanted || id === `turn-${wanted}`) ??
    points.find(({checkpoint}) => hash && checkpoint.startsWith(hash));
  if (found) return found;
  throw new Refusal('decision_point_not_found', `${agent.name} has no decision point ${text}`, {
    guidance: `\`caco decision-point list ${agent.id}\` shows them.`,
  });
}

export function refuseIfObserver(checkout: CheckoutRow): void {
  if (isObserver(checkout)) throw readOnly('has no files of its own to go back to', 'Hand it off, or recreate it.');
}

/** Each checkpoint sits on the commit that the agent had reached. One that git no longer has gives nothing. */
async function headsOf({canonical}: CheckoutRow, kept: readonly Checkpoint[]): Promise<(string | undefined)[]> {
  if (kept.length === 0) return [];
  const input = kept.map(({commit}) => `${commit}^\n`).join('');
  const listing = await git(['--git-dir', canonical, 'cat-file', '--batch-check=%(objectname)'], {input});
  return listing.split('\n').map((line) => (line.endsWith(' missing') ? undefined : line));
}

/** The commits that the agent has made itself, on the line that it is on now. */
async function commitsOf(checkout: CheckoutRow): Promise<Point[]> {
  const {canonical, last_checkpoint: last, base_commit: start, upstream, inherited, target} = checkout;
  if (!last) return [];
  const others = [targetRef(target), start, upstream, inherited].flatMap((commit) => (commit ? `^${commit}` : []));
  const options = [
    '-z',
    '--reverse',
    '--first-parent',
    `--max-count=${MOST_COMMITS}`,
    '--format=%H %ct %<(200,trunc)%s',
  ];
  const log = await git(['--git-dir', canonical, 'log', ...options, `${last}^`, ...others, '--'], {isolated: true});
  return splitZ(log).map((line) => {
    const [commit = '', seconds, ...words] = line.split(' ');
    const at = new Date(Math.min(Number(seconds) * 1000 || 0, Date.now())).toISOString();
    const id = `commit-${commit.slice(0, ID_DIGITS)}`;
    const summary = words.join(' ').trim();
    return {
      id,
      kind: 'commit',
      turn: null,
      summary,
      head: commit,
      checkpoint: commit,
      changes: null,
      at,
      number: undefined,
    };
  });
}
