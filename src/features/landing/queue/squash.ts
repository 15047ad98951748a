import {oneLine} from '../../../../daemon-client/text.ts';
import {git} from '../../../platform/git/git.ts';
import {fullId, type AgentRow} from '../../agents/rows.ts';
import {operatorIdentity} from '../../checkouts/commit-work.ts';
import {HEAD_TRAILER, rewrittenFiles} from '../../checkouts/diff-base.ts';
import {Merger} from '../../checkouts/merge.ts';
import {Rejection, type Delivery} from '../destination.ts';
import {someOf} from '../overlap.ts';
import {unlandedWork} from '../publish/unlanded-work.ts';
import type {LandingRow} from './landings.ts';

const SUBJECT_LENGTH = 72;
const MOST_COMMITS_LISTED = 50;

/** Makes one commit of the agent's work on top of `onto`. There is none if it would change nothing. */
export async function squash(
  {agent, checkout, mode}: Delivery,
  {head, message}: Pick<LandingRow, 'head' | 'message'>,
  onto: string,
  ontoName: string,
) {
  const inCanonical = (...args: string[]) => git(['--git-dir', checkout.canonical, ...args], {isolated: true});
  const [{base, work, summaries}, merger, ontoTree, config] = await Promise.all([
    unlandedWork(checkout, head, [onto]),
    Merger.open(checkout.canonical, onto),
    inCanonical('rev-parse', `${onto}^{tree}`),
    operatorIdentity(checkout),
  ]);

  const [rewritten, {isClean, tree, files}, log] = await Promise.all([
    mode === 'direct' ? rewrittenFiles(checkout, base, head) : [],
    merger.replay(work, base, onto),
    inCanonical('log', '-z', '--no-merges', '--reverse', '--format=%an%n%ae%n%B', `${base}..${head}`),
  ]);
  if (rewritten.length > 0) {
    const reason = `it has rewritten commits that had landed, so after a rebase ${someOf(rewritten)} must be looked over`;
    throw new Rejection('conflict', reason, rewritten);
  }
  if (!isClean) {
    throw new Rejection('conflict', `it conflicts with ${ontoName} in ${someOf(files) || 'a renamed folder'}`, files);
  }
  if (tree === ontoTree) return {commit: undefined, summaries};

  const commits = [...log.matchAll(/(.*)\n(.*)\n([^\0]*)\0/g)].map(([, name, email, text = '']) => ({
    name,
    email,
    text,
  }));
  const {name, email} = commits.at(-1) ?? {};
  const trailers = [`Caco-Agent: ${fullId(agent)}`, `Caco-Branch: ${checkout.branch}`, `${HEAD_TRAILER}: ${head}`];
  const text =
    message ??
    describe(
      agent,
      commits.map((commit) => commit.text),
    );

  const commit = await git(['--git-dir', checkout.canonical, 'commit-tree', tree, '-p', onto], {
    isolated: true,
    config,
    environment: name && email ? {GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email} : {},
    input: withTrailers(text.replace(/\r\n?/g, '\n').trim(), trailers),
  });
  return {commit, summaries};
}

/** A title for the agent's work as a whole. */
export function subjectFor({goal, name}: AgentRow): string {
  const letters = [...oneLine(goal.trim().split('\n')[0] ?? '')];
  if (letters.length === 0) return `Work of ${name}`;
  return letters.length > SUBJECT_LENGTH ? `${letters.slice(0, SUBJECT_LENGTH - 1).join('')}…` : letters.join('');
}

function describe(agent: AgentRow, messages: readonly string[]): string {
  const [only, second] = messages;
  if (second === undefined) return only?.trim() || subjectFor(agent);
  const subjects = new Set(messages.slice(-MOST_COMMITS_LISTED).map((text) => oneLine(text.split('\n')[0] ?? '')));
  subjects.delete(subjectFor(agent));
  return `${subjectFor(agent)}\n\n${[...subjects].map((subject) => `- ${subject}`).join('\n')}`;
}

/** git reads trailers from the last paragraph alone, so they join any that the message has. */
function withTrailers(text: string, trailers: readonly string[]): string {
  const endsInTrailers = /\n\n(?:[\w-]+: .+\n)*[\w-]+: .+$/.test(text);
  return `${text}\n${endsInTrailers ? '' : '\n'}${trailers.join('\n')}\n`;
}
