import {MOST_LABELS} from '../../../../daemon-client/catalog/bead-inputs.ts';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {BoardRules} from '../../../platform/config/board-rules.ts';
import {firstQueueIn} from '../rulebook.ts';
import type {Actor} from './actor.ts';
import type {BeadTable} from './bead-table.ts';
import type {Claims} from './claims.ts';
import type {Dependencies} from './dependencies.ts';
import {labelsOf, statusIn, type BeadRow} from './rows.ts';

interface Needs {
  beads: BeadTable;
  claims: Claims;
  dependencies: Dependencies;
}

/** Writes down beads, and changes what they say. */
export class Editor {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  create(project: string, rules: BoardRules, actor: Actor, order: ParsedInput<'bd.create'>): BeadRow {
    const {beads, dependencies} = this.#needs;
    const {title, description, priority} = order;
    const queue = firstQueueIn(rules, order.queue);
    const bead = {project, title, description, priority, queue: queue.name, status: statusIn(queue)};
    const happening = {kind: 'created', by: actor, text: title, news: `is new in ${queue.name}: ${title}`} as const;
    return (
      beads.changedBy(actor) ??
      beads.together(() => {
        const added = beads.add({...bead, labels: withLabels([], order.label, [])}, happening);
        return dependencies.edit(added, order.depends_on);
      })
    );
  }

  update(key: number, actor: Actor, order: ParsedInput<'bd.update'>): BeadRow {
    const {beads, claims, dependencies} = this.#needs;
    const bead = beads.get(key);
    const isFenced = bead.assignee !== null || actor.fence !== undefined || actor.agent?.lost_bead === key;
    if (isFenced) claims.refuseUnlessEntitled(bead, actor);

    const {title = bead.title, description = bead.description, priority = bead.priority} = order;
    const labels = withLabels(labelsOf(bead), order.label, order.remove_label);
    const needed = () =>
      beads
        .dependenciesOf(key)
        .map(({id}) => id)
        .join(', ');
    return beads.together(() => {
      const neededBefore = needed();
      dependencies.edit(bead, order.depends_on, order.remove_dependency);
      const text = [
        title !== bead.title && `title (it was: ${bead.title})`,
        priority !== bead.priority && `priority ${bead.priority} → ${priority}`,
        labels !== bead.labels && `labels: ${labelsOf({labels}).join(', ') || 'none'}`,
        needed() !== neededBefore && `dependencies: ${needed() || 'none'}`,
        description !== bead.description && `description${bead.description && ` (it was: ${bead.description})`}`,
      ]
        .filter(Boolean)
        .join('; ');
      if (!text) return beads.get(key);
      const happening = {kind: 'updated', by: actor, text, news: `has a new ${text}`} as const;
      return beads.change(key, {title, description, priority, labels}, happening);
    });
  }
}

/** As JSON. Labels that differ only in letter case are one. */
export function withLabels(present: readonly string[], added: readonly string[], removed: readonly string[]): string {
  const labels = new Map(present.map((label) => [label.toLowerCase(), label]));
  for (const label of removed) labels.delete(label.toLowerCase());
  for (const label of added) if (!labels.has(label.toLowerCase())) labels.set(label.toLowerCase(), label);
  if (labels.size <= MOST_LABELS) return JSON.stringify([...labels.values()]);
  throw new Refusal('invalid_request', `A bead has at most ${MOST_LABELS} labels`, {guidance: 'Take some off.'});
}
