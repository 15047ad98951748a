import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Stand} from '../../../../daemon-client/records/stand.ts';
import type {Call, Caller, Handlers} from '../../feature.ts';
import {actorOf, holds, type Actor} from '../beads/actor.ts';
import {rejectionMarker} from '../beads/notes.ts';
import type {BeadRow} from '../beads/rows.ts';
import type {Board} from '../index.ts';
import {refuseOtherProject, type Place} from '../scope.ts';
import type {Desk} from './desk.ts';
import type {Herald} from './herald.ts';
import type {Keeper} from './keeper.ts';
import {isWaiting, type LeaseRow, type Leases} from './leases.ts';
import {profileIn, subjectOf} from './subject.ts';

type Order = Place & {bead?: string | undefined};

interface Needs extends Board {
  leases: Leases;
  desk: Desk;
  keeper: Keeper;
  herald: Herald;
  describe: (project: string) => Stand;
  lastOutput: (lease: LeaseRow) => string;
}

export function standHandlers(needs: Needs): Handlers {
  const {feed, agents, starter, scope, rulebook, beads, leases, desk, keeper, herald, describe, lastOutput} = needs;

  async function locate({bead: id, ...place}: Order, caller: Caller) {
    const named = id === undefined ? undefined : await scope.bead({...place, bead: id}, caller);
    const project = named?.project ?? (await scope.project(place, caller));
    return {named, project, rules: await rulebook.read(project)};
  }

  async function begin(order: Order & {as?: string | undefined; fence?: number | undefined}, call: Call) {
    const place = await locate(order, call.caller);
    refuseOtherProject(call.caller, place.project);
    return {...place, actor: actorOf(agents, call, order)};
  }

  function onlyBeadOf(project: string, actor: Actor): BeadRow {
    const inProgress = beads.where("project = ? AND status = 'in_progress'", project);
    const [bead, ...more] = inProgress.filter((one) => holds(actor, one));
    if (bead && more.length === 0) return bead;
    throw new Refusal('bead_not_held', `${actor.name} holds ${bead ? 'several beads' : 'no bead'}`, {
      guidance: 'Name the one to test: `caco stand lease BEAD`.',
      assignee: null,
    });
  }

  function refuseUnlessReady(row: LeaseRow): void {
    if (row.status === 'ready') return;
    const lease = desk.record(row);
    if (isWaiting(row)) {
      const guidance = 'The lease stands. Ask again to wait longer.';
      throw new Refusal('stand_not_ready', `${lease.bead} ${lease.reason}`, {guidance, lease});
    }
    const log = row.status === 'failed' ? lastOutput(row) : '';
    throw new Refusal('stand_lease_ended', `The lease for ${lease.bead} ${lease.reason}`, {
      ...{guidance: `${log && '`caco stand log` has the output. '}Put that right, then ask again.`, lease, log},
    });
  }

  return {
    async 'stand.lease'(order, call) {
      const {named, project, rules, actor} = await begin(order, call);
      const {key} = named ?? onlyBeadOf(project, actor);
      let lease = desk.standing(key, actor);
      if (!lease) {
        const {name: profile} = profileIn(rules, order.profile);
        const {checkout, commit_id} = await subjectOf(beads.get(key), needs);
        if (starter.closed)
          throw new Refusal('daemon_stopping', 'The fleet is going down', {guidance: 'Run `caco up`.'});
        lease = desk.lease(key, actor, {profile, checkout, commit_id});
      }
      if (order.profile !== undefined && order.profile !== lease.profile) {
        throw new Refusal('invalid_request', `${beads.get(key).id} already has a lease, of ${lease.profile}`, {
          guidance: 'Release that one first: `caco stand release`.',
        });
      }
      const answer = await herald.answer(lease.id, order.wait ? order.wait_secs : 0, call.hungUp);
      if (order.wait) refuseUnlessReady(answer);
      return desk.record(answer);
    },

    async 'stand.release'(order, call) {
      const {named, project, actor} = await begin(order, call);
      const lease = desk.release(project, named, actor, order);
      const marker = lease.result && rejectionMarker(beads.get(lease.bead), lease.result);
      return {...desk.record(lease), marker: marker ?? null};
    },

    async 'stand.status'(input, {caller}) {
      const {project} = await locate(input, caller);
      leases.lapse();
      await keeper.inspect(project);
      return describe(project);
    },

    async 'stand.profiles'(input, {caller}) {
      const {rules} = await locate(input, caller);
      return Object.entries(rules.stand.profiles).map(([name, profile]) => ({name, ...profile}));
    },

    async 'stand.log'(input, {caller}) {
      const {named, project} = await locate(input, caller);
      const lease = leases.lastDeployed(project, named?.key);
      if (lease) return {lease: desk.record(lease), text: keeper.site(project).log(lease)};
      throw new Refusal('stand_not_held', `${named?.id ?? project} has not been on the stand`, {
        guidance: '`caco stand lease BEAD` deploys a bead.',
      });
    },

    async 'stand.down'({reason = 'the operator has taken it down', ...place}, {caller}) {
      const {project} = await locate(place, caller);
      beads.together(() => {
        feed.append('stand.down', `the stand of ${project} is down: ${reason}`, {project});
        leases.takeDown(project, reason);
      });
      await keeper.inspect(project);
      return describe(project);
    },

    async 'stand.up'(input, {caller}) {
      const {project} = await locate(input, caller);
      beads.together(() => {
        if (leases.outage(project)) feed.append('stand.up', `the stand of ${project} is up`, {project});
        leases.bringUp(project);
      });
      return describe(project);
    },
  };
}
