import {Refusal} from '../../../../daemon-client/errors.ts';
import type {TestResult} from '../../../../daemon-client/records/bead.ts';
import type {Lease} from '../../../../daemon-client/records/stand.ts';
import type {Actor} from '../beads/actor.ts';
import type {BeadParts} from '../beads/index.ts';
import type {BeadRow} from '../beads/rows.ts';
import type {LeaseOrder, LeaseRow, Leases} from './leases.ts';

interface Needs extends Pick<BeadParts, 'beads' | 'claims' | 'notes'> {
  leases: Leases;
}

interface Verdict {
  result?: TestResult | undefined;
  note?: string | undefined;
}

function hasLeased({agent, name}: Actor, lease: LeaseRow): boolean {
  return agent ? lease.holder_id === agent.id : lease.holder_id === null && lease.holder === name;
}

/** Who may take the stand and give it back. Nothing here waits, so no two orders can interleave. */
export class Desk {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** The lease that asking for this bead again would give. It refuses whoever may not ask. */
  standing(key: number, actor: Actor): LeaseRow | undefined {
    const {beads, claims, leases} = this.#needs;
    const bead = beads.get(key);
    claims.refuseUnlessEntitled(bead, actor);
    if (bead.status === 'closed') {
      throw new Refusal('bead_closed', `${bead.id} is closed`, {guidance: 'Name a bead that is still to be tested.'});
    }
    leases.lapse();
    const [repeated] = leases.where('project = ? AND asked_by = ?', bead.project, actor.requestId ?? null);
    const lease = repeated ?? leases.ofBead(key);
    if (lease && !hasLeased(actor, lease)) throw this.#notHeld(lease, actor);
    return lease;
  }

  lease(key: number, actor: Actor, order: Pick<LeaseOrder, 'profile' | 'checkout' | 'commit_id'>): LeaseRow {
    const {beads, leases} = this.#needs;
    const asker = {holder: actor.name, holder_id: actor.agent?.id ?? null, asked_by: actor.requestId ?? null};
    return this.standing(key, actor) ?? leases.add(beads.get(key), {...order, ...asker});
  }

  release(project: string, named: BeadRow | undefined, actor: Actor, {result, note}: Verdict): LeaseRow {
    const {beads, claims, leases} = this.#needs;
    const [repeated] = leases.where('project = ? AND released_by = ?', project, actor.requestId ?? null);
    if (repeated) return repeated;

    leases.lapse();
    const lease = this.#leaseToEnd(project, named, actor);
    const isOwn = hasLeased(actor, lease);
    if (!isOwn && (!actor.isInCharge || result)) throw this.#notHeld(lease, actor);
    const bead = beads.get(lease.bead);
    if (actor.fence !== undefined) claims.refuseUnlessEntitled(bead, actor);

    return beads.together(() => {
      if (result) this.#recordTest(bead, lease, actor, {result, note});
      else if (note) beads.change(bead.key, {}, {kind: 'note', by: actor, text: note});
      const reason = isOwn ? `is released${result ? `: ${result}` : ''}` : `is taken away by ${actor.name}`;
      return leases.end(lease.id, {
        ...{status: isOwn ? 'released' : 'cancelled', reason, is_news: Number(!isOwn)},
        ...{result: result ?? null, released_by: actor.requestId ?? null},
      });
    });
  }

  record(lease: LeaseRow): Lease {
    const {beads, leases} = this.#needs;
    const {id, project, holder, holder_id, profile, checkout, status, result} = lease;
    const position = status === 'queued' ? leases.queue(project).findIndex((other) => other.id === id) + 1 : null;
    const outage = position !== null && leases.outage(project);
    const wait = outage ? `, which is down: ${outage.reason}` : `, as number ${position} in its queue`;
    return {
      ...{id, project, bead: beads.get(lease.bead).id, holder, holder_id, profile, checkout, commit: lease.commit_id},
      ...{status, reason: lease.reason + (position === null ? '' : wait), position, result},
      ...{requested_at: lease.requested_at, expires_at: lease.expires_at, ended_at: lease.ended_at},
    };
  }

  #recordTest(bead: BeadRow, lease: LeaseRow, actor: Actor, {result, note}: Verdict & {result: TestResult}): void {
    const {beads, claims, notes} = this.#needs;
    if (lease.status !== 'ready') {
      throw new Refusal('stand_not_ready', `${bead.id} ${lease.reason}, so it has no result yet`, {
        guidance: `Wait with \`caco stand lease ${bead.id} --wait\`, or release it with no result.`,
      });
    }
    claims.refuseUnlessEntitled(bead, actor);
    notes.refuseUnlessAsked(bead, actor, 'test');
    const text = note ?? `on the stand, deployed as ${lease.profile}`;
    const verdict = {result, commit_id: lease.commit_id, on_stand: 1};
    const news = `has a result from the stand, ${result}, from ${actor.name}: ${text}`;
    beads.change(bead.key, {}, {kind: 'test', by: actor, text, verdict, news});
  }

  #leaseToEnd(project: string, named: BeadRow | undefined, actor: Actor): LeaseRow {
    const {leases} = this.#needs;
    const own = leases.open(project).find((lease) => hasLeased(actor, lease));
    const lease = named ? leases.ofBead(named.key) : (own ?? leases.active(project));
    if (lease) return lease;
    throw new Refusal('stand_not_held', `${named?.id ?? actor.name} has no lease of the stand`, {
      guidance: '`caco stand status` shows what became of the last one.',
    });
  }

  #notHeld(lease: LeaseRow, actor: Actor): Refusal {
    const {id} = this.#needs.beads.get(lease.bead);
    return new Refusal('stand_not_held', `The lease for ${id} belongs to ${lease.holder}, not to ${actor.name}`, {
      guidance: `Only its holder gives a result. The operator can end it: \`caco stand release ${id}\`.`,
    });
  }
}
