import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {TestResult} from '../../../../daemon-client/records/bead.ts';
import type {Rulebook} from '../rulebook.ts';
import type {Actor} from './actor.ts';
import type {BeadTable} from './bead-table.ts';
import type {Claims} from './claims.ts';
import {marker} from './markers.ts';
import type {BeadRow} from './rows.ts';
import type {Workplaces} from './workplaces.ts';

type Note = Pick<ParsedInput<'bd.note'>, 'text' | 'kind' | 'result'>;

interface Needs {
  beads: BeadTable;
  claims: Claims;
  rulebook: Pick<Rulebook, 'of'>;
  workplaces: Pick<Workplaces, 'of'>;
}

/** Anyone may remark on a bead. Only whoever may move it gives evidence. */
export class Notes {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async add(key: number, actor: Actor, {text, result, kind = result ? 'test' : 'note'}: Note) {
    const {beads, claims, workplaces} = this.#needs;
    if ((kind === 'test') !== (result !== undefined)) {
      throw new Refusal('invalid_request', 'A test has a result, and no other note does', {
        guidance: 'Give --result pass, fail or partial for a test.',
      });
    }
    const isVerdict = kind === 'test' || kind === 'approval';
    const commit = isVerdict ? ((await workplaces.of(beads.get(key)))?.head ?? null) : null;

    const bead = beads.get(key);
    const answer = {marker: result && rejectionMarker(bead, result)};
    if (beads.changedBy(actor)) return answer;
    if (kind !== 'note' || actor.fence !== undefined) claims.refuseUnlessEntitled(bead, actor);
    if (isVerdict) this.refuseUnlessAsked(bead, actor, kind);

    const what = {note: 'a note', plan: 'a plan', test: `a test result, ${result},`, approval: 'an approval'}[kind];
    const verdict = {result: result ?? null, commit_id: commit, on_stand: 0};
    beads.change(key, {}, {kind, by: actor, text, verdict, news: `has ${what} from ${actor.name}: ${text}`});
    return answer;
  }

  /** A developer must not be able to pass its own work for the tester and the reviewer who come after it. */
  refuseUnlessAsked({id, project, queue}: BeadRow, actor: Actor, kind: 'test' | 'approval'): void {
    const {queues} = this.#needs.rulebook.of(project);
    const askers = [...queues.values()].filter(({moves}) => [...(moves?.values() ?? [])].flat().includes(kind));
    if (actor.isInCharge || askers.length === 0 || askers.some(({name}) => name === queue)) return;
    const names = askers.map(({name}) => name).join(', ');
    throw new Refusal('forbidden', `${id} is in ${queue}, and gets its ${kind} in ${names}`, {
      guidance: 'Write it as a plain note.',
    });
  }
}

export function rejectionMarker({id, title}: BeadRow, result: TestResult): string | undefined {
  return result === 'pass' ? undefined : marker('REJECTED', `${id} test result ${result}: ${title}`);
}
