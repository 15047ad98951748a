import type {Input} from '../../daemon-client/catalog/index.ts';
import type {Bead} from '../../daemon-client/records/bead.ts';
import {fieldWith, valueOf, type TextField} from '../input/text-field.ts';

export type BeadField = 'title' | 'description' | 'priority' | 'queue' | 'labels' | 'waits for';
export type BeadDraft = Record<BeadField, TextField>;

export const PRIORITIES = ['0', '1', '2', '3', '4'];
const USUAL_PRIORITY = 2;

export function draftOf(bead?: Bead): BeadDraft {
  return {
    title: fieldWith(bead?.title),
    description: fieldWith(bead?.description),
    priority: fieldWith(String(bead?.priority ?? USUAL_PRIORITY)),
    queue: fieldWith(),
    labels: fieldWith(bead?.labels.join(', ')),
    'waits for': fieldWith(bead?.dependencies.join(', ')),
  };
}

function listIn(field: TextField, separator: RegExp): string[] {
  return valueOf(field)
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

export function creationOf(draft: BeadDraft) {
  return {
    title: valueOf(draft.title),
    description: valueOf(draft.description),
    priority: Number(valueOf(draft.priority)),
    queue: valueOf(draft.queue) || undefined,
    label: listIn(draft.labels, /,/),
    depends_on: listIn(draft['waits for'], /[\s,]/),
  } satisfies Input<'bd.create'>;
}

/** Only what the operator changed, so that what others have changed meanwhile stays. */
export function changesOf(draft: BeadDraft, bead: Bead): Omit<Input<'bd.update'>, 'bead'> {
  const [now, before] = [creationOf(draft), creationOf(draftOf(bead))];
  const without = (items: readonly string[], others: readonly string[]) =>
    items.filter((item) => !others.includes(item));
  const hasNewLabels = now.label.join() !== before.label.join();
  return {
    ...(now.title !== before.title && {title: now.title}),
    ...(now.description !== before.description && {description: now.description}),
    ...(now.priority !== before.priority && {priority: now.priority}),
    ...(hasNewLabels && {label: without(now.label, bead.labels), remove_label: without(bead.labels, now.label)}),
    depends_on: without(now.depends_on, bead.dependencies),
    remove_dependency: without(bead.dependencies, now.depends_on),
  };
}
