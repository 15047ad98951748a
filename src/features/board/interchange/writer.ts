import {isDeepStrictEqual} from 'node:util';
import {CLOSED, IN_PROGRESS, type BoardRules} from '../../../platform/config/board-rules.ts';
import type {BeadChange, BeadTable, Happening} from '../beads/bead-table.ts';
import {UNCLAIMED} from '../beads/claims.ts';
import type {Dependencies} from '../beads/dependencies.ts';
import {withLabels} from '../beads/editor.ts';
import {labelsOf, statusIn, type BeadRow} from '../beads/rows.ts';
import {exportBead, isHandledHere, notesIn} from './export.ts';
import {beyond, IMPORTER, meaningOf, originOf, type Issue, type Meaning, type Origin} from './issue.ts';
import type {Match} from './matching.ts';

interface Needs {
  beads: BeadTable;
  dependencies: Dependencies;
  project: string;
  rules: BoardRules;
  /** Where the operator wants new open beads. */
  queue: string | undefined;
  /** The name of the file, for the history. */
  from: string;
}

/** Writes the beads of one import, inside its transaction. The feed hears of none of them. */
export class Writer {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** `links` are the IDs of the beads that it depends on. They may not be written yet, so `link` follows. */
  create({id, source, issue, meaning}: Match, links: string[], blockers: number): BeadRow {
    const {beads, project, from} = this.#needs;
    const {title, description, priority, created_at: createdAt} = meaning;
    const bead = beads.add(
      {
        ...{project, id, title, description, priority, labels: withLabels([], meaning.labels, []), blockers},
        ...{source, extra: JSON.stringify({issue, links} satisfies Origin), ...(createdAt && {created_at: createdAt})},
        ...this.#standingOf(meaning, 0),
      },
      happening(`from ${from}`),
    );
    this.#addRemarks(bead, meaning.remarks);
    return bead;
  }

  link(bead: BeadRow, added: readonly BeadRow[], removed: readonly BeadRow[]): void {
    for (const {key} of removed) this.#needs.dependencies.unlink(bead.key, key);
    for (const {key} of added) this.#needs.dependencies.link(bead.key, key);
  }

  /**
   * Takes over what has changed in the source since the last import, unless Caco has changed the same thing. It gives
   * the bead's origin as it was, or nothing if the entry has no news.
   */
  update(match: Match, bead: BeadRow, links: string[]): Origin | undefined {
    const {beads, from} = this.#needs;
    const origin = originOf(bead);
    if (!origin || match.isOwnCopy) return undefined;
    const issue = match.isPartial ? completed(match.issue, origin.issue) : match.issue;
    const extra = JSON.stringify({issue, links} satisfies Origin);
    if (isDeepStrictEqual(JSON.parse(extra), origin)) return undefined;

    const [was, now] = [meaningOf(origin.issue), meaningOf(issue)];
    const isStale = was.updated_at && now.updated_at && now.updated_at < was.updated_at;
    // Taken for the origin, this board's own export would make Caco's changes look like the source's.
    const isEcho = () => !isDeepStrictEqual(issue, origin.issue) && isDeepStrictEqual(issue, exportBead(beads, bead));
    if (isStale || isEcho()) return undefined;

    const history = beads.historyOf(bead.key);
    const change = mergedText(bead, was, now);
    const changed = Object.keys(change);
    if (now.status !== was.status && !isHandledHere(history)) {
      const {status, ...standing} = this.#standingOf(now, bead.fence);
      // A change of status through `change` would tell the feed of each bead that it unblocks.
      beads.amend(bead.key, {status});
      Object.assign(change, standing);
      changed.push(`status ${status}`);
    }
    const old = 'title' in change ? ` (its title was: ${bead.title})` : '';
    const text = `again from ${from}${changed.length > 0 ? `, with a new ${changed.join(', ')}` : ''}${old}`;
    this.#addRemarks(
      beads.change(bead.key, {...change, extra}, happening(text)),
      beyond(notesIn(history), now.remarks),
    );
    return origin;
  }

  setBlockers({key, status}: BeadRow, blockers: number): void {
    const {beads} = this.#needs;
    if (blockers > 0 || status === 'closed') beads.amend(key, {blockers});
    else beads.change(key, {blockers}, {...happening('nothing blocks it any more'), kind: 'unblocked'});
  }

  /** Work that is under way elsewhere stays out of reach of the roles, until somebody releases it. */
  #standingOf(meaning: Meaning, fence: number) {
    const {rules, queue: wanted} = this.#needs;
    const earlier = rules.queues.get(meaning.caco?.queue ?? '');
    const now = new Date().toISOString();
    if (meaning.status === 'closed') {
      return {
        ...{...UNCLAIMED, status: 'closed' as const, queue: earlier?.kind === 'closed' ? earlier.name : CLOSED},
        closed_at: meaning.closed_at ?? meaning.updated_at ?? now,
        outcome: meaning.close_reason ?? 'closed in its source',
      };
    }
    const open = {...UNCLAIMED, closed_at: null, outcome: null};
    const own = earlier?.kind === 'work' && !earlier.isBuiltIn ? earlier.name : undefined;
    if (meaning.status === 'in_progress' && !own) {
      const claim = meaning.assignee && {assignee: meaning.assignee, claimed_at: now, fence: fence + 1};
      return {...open, status: 'in_progress' as const, queue: IN_PROGRESS, ...claim};
    }
    const queue = rules.queues.get(wanted ?? own ?? rules.defaultQueue);
    return {...open, status: queue ? statusIn(queue) : 'open', queue: queue?.name ?? rules.defaultQueue};
  }

  #addRemarks({key}: BeadRow, remarks: Meaning['remarks']): void {
    for (const {actor, text, at} of remarks) {
      this.#needs.beads.change(key, {}, {kind: 'note', by: {name: actor}, text, ...(at && {at})});
    }
  }
}

function happening(text: string): Happening {
  return {kind: 'imported', by: {name: IMPORTER}, text};
}

function completed(partial: Issue, earlier: Issue): Issue {
  const {closed_at, ...rest} = earlier;
  return {...(partial.status === 'open' ? rest : earlier), ...partial};
}

function mergedText(bead: BeadRow, was: Meaning, now: Meaning): BeadChange {
  const follows = (key: 'title' | 'description' | 'priority') =>
    now[key] !== was[key] && bead[key] === was[key] && {[key]: now[key]};
  const only = (some: string[], others: string[]) => some.filter((label) => !others.includes(label));
  const labels = withLabels(labelsOf(bead), only(now.labels, was.labels), only(was.labels, now.labels));
  return {
    ...follows('title'),
    ...follows('description'),
    ...follows('priority'),
    ...(labels !== bead.labels && {labels}),
  };
}
