import {setImmediate as letOthersRun} from 'node:timers/promises';
import {Refusal} from '../../../daemon-client/errors.ts';
import {searchSources, type Hit} from '../../../daemon-client/records/history.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {Caller} from '../feature.ts';
import {scrubberFor} from './agent-scrub.ts';
import {excerptOf} from './excerpt.ts';
import {matcherFor, type Matcher, type Query} from './matcher.ts';
import {passagesOf, type Needs} from './passages.ts';
import type {Scrub} from './scrub.ts';

const DEADLINE_MS = 20_000;
const LONGEST_STRETCH_MS = 10;
const SLICE_LENGTH = 128 * 1024;
/** Among several agents, so that one long log does not crowd out the rest. */
const HITS_FROM_EACH = 5;

interface Order extends Query {
  source?: Hit['source'] | undefined;
  context: number;
  limit: number;
}

interface Scan {
  matcher: Matcher;
  scrub: Scrub;
  context: number;
  most: number;
  /** Lets the daemon's other work run. */
  breathe: () => Promise<void>;
}

/** The hits of each agent in turn, the latest of each source first. */
export async function search(order: Order, agents: readonly AgentRow[], caller: Caller, needs: Needs): Promise<Hit[]> {
  const {limit, context} = order;
  const most = agents.length > 1 ? HITS_FROM_EACH : limit;
  const shared = {matcher: matcherFor(order), context, most, breathe: breather()};
  const deadline = performance.now() + DEADLINE_MS;

  const hits: Hit[] = [];
  for (const agent of agents) {
    if (performance.now() > deadline) return cutShort(hits);
    const scan = {...shared, scrub: scrubberFor(needs.stateFolder, agent)};
    for (const source of searchSources) {
      if (source !== (order.source ?? source) || !mayRead(caller, agent, source)) continue;
      hits.push(...(await hitsIn(agent, source, scan, needs)));
      if (hits.length > limit) return cutShort(hits.slice(0, limit));
    }
  }
  return hits;
}

/** Every agent can list goals and read logs, but the excerpts of a transcript are only for its own. */
function mayRead(caller: Caller, agent: AgentRow, source: Hit['source']): boolean {
  return source !== 'transcript' || caller.kind === 'operator' || caller.id === agent.id;
}

function cutShort(hits: readonly Hit[]): Hit[] {
  const last = hits.at(-1);
  if (last) return hits.with(-1, {...last, is_cut: true});
  throw new Refusal(
    'search_too_slow',
    `Nothing was found in ${DEADLINE_MS / 1000} seconds, and older agents are left`,
    {
      guidance: 'Narrow it with --project, --agent or --source.',
    },
  );
}

/** Text is scrubbed before it is matched, or a secret could be guessed a letter at a time. */
async function hitsIn(agent: AgentRow, source: Hit['source'], scan: Scan, needs: Needs): Promise<Hit[]> {
  const {matcher, scrub, context, most, breathe} = scan;
  const whose = {agent_id: agent.id, agent_name: agent.name, project: agent.project, state: agent.state, source};
  let latest: Hit[] = [];
  let total = 0;

  for await (const {text, part = null, fork = null, at = null} of passagesOf[source](agent, needs, matcher.clue)) {
    for (const slice of slicesOf(text)) {
      await breathe();
      if (matcher.clue?.test(slice) === false) continue;
      const lines = scrub(slice).split('\n');
      const matches = matcher.find(lines);
      const found = matches.slice(-most).map((match) => excerptOf(lines, match, context));
      const hits = found.map((excerpt) => ({...whose, part, fork, at, ...excerpt, omitted: 0, is_cut: false}));
      latest = [...latest, ...hits].slice(-most);
      total += matches.length;
    }
  }
  return latest.map((hit, index) => (index === 0 ? {...hit, omitted: total - latest.length} : hit)).reverse();
}

/** Cuts between lines, and never within a private key, whose second half would not be known for one. */
function* slicesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    const isOpen = /PRIVATE KEY-----[^-]*$/.test(text.slice(start, start + SLICE_LENGTH));
    const from = isOpen ? text.indexOf('-', start + SLICE_LENGTH) : start + SLICE_LENGTH;
    const cut = from < 0 ? -1 : text.indexOf('\n', from);
    const end = cut < 0 ? text.length : cut;
    yield text.slice(start, end);
    start = end + 1;
  }
}

function breather(): Scan['breathe'] {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < LONGEST_STRETCH_MS) return;
    await letOthersRun();
    since = performance.now();
  };
}
