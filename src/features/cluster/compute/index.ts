import type {Handlers} from '../../feature.ts';
import type {Shared} from '../below.ts';
import type {Enrolment} from '../mesh/enrolment.ts';
import type {Presence} from '../mesh/presence.ts';
import type {GitService} from '../projects/git-service.ts';
import {Admitter} from './admitter.ts';
import {computeHandlers} from './handlers.ts';
import {Lodgings} from './lodgings.ts';
import {MachineTable} from './machine-table.ts';
import {Provisioner} from './provisioner.ts';
import {BY_DOWN, overdue, stopWithReason} from './stopping.ts';

/** A node that was away for longer has to be told `caco node forget`. */
const TOLD_OF_FOR_MS = 7 * 86_400_000;
const MOST_TOLD_OF = 200;
/** A budget frees up with the date, of which no event tells. */
const RECONSIDER_MS = 60_000;

export interface Compute {
  handlers: Handlers;
  admitter: Admitter;
  machines: MachineTable;
}

/** Short-lived machines: both the node that makes one, and the machine's own part. */
export function transientCompute(shared: Shared & {enrolment: Enrolment; gitService: GitService}): Compute {
  const {store, agents, directory, starter, monitor, errands, downSteps, announce, mesh, peers} = shared;
  const machines = new MachineTable(store, agents);
  const parts = {...shared, machines, lodgings: new Lodgings(shared)};
  const admitter = new Admitter(parts);
  const provisioner = new Provisioner(parts);

  errands.unshift((order) => Promise.resolve({order: admitter.settle(order), whenStored: () => undefined}));
  starter.gates.push(admitter.gate);
  directory.additions.push(({id, compute}) => {
    const machine = compute === null ? undefined : machines.latestOf(id);
    return machine ? {compute: machines.record(machine)} : {};
  });
  beAMachine(shared);

  let told: Presence['machines'];
  machines.on('changed', ({agent_id: id}) => {
    told = undefined;
    announce(id);
    mesh.announce();
  });
  peers.on('changed', provisioner.followAgents).on('turned', provisioner.followAgents);
  peers.on('forgotten', provisioner.followAgents);
  monitor.on('surveyed', provisioner.tick);
  mesh.on('connected', monitor.noteChange);
  setInterval(() => starter.admitQueue(), RECONSIDER_MS).unref();

  downSteps.push(async () => {
    const made = machines.open().filter(({type}) => type === 'command');
    for (const {id, ending} of made) machines.update(id, {ending: ending ?? BY_DOWN});
    await Promise.all(made.map(({id}) => provisioner.step(id)));
    // That order is not to fall on an agent after the next `up`.
    for (const {id, ending} of machines.open()) if (ending === BY_DOWN) machines.update(id, {ending: null});
  });

  function recent(): NonNullable<Presence['machines']> {
    const since = new Date(Date.now() - TOLD_OF_FOR_MS).toISOString();
    const rows = machines.where("type = 'command' AND (ended_at IS NULL OR ended_at > ?)", since);
    return rows
      .filter(({phase}, index) => phase !== 'gone' || index >= rows.length - MOST_TOLD_OF)
      .map(({id, agent_id, phase}) => ({name: id, agent_id, is_over: phase === 'destroying' || phase === 'gone'}));
  }
  peers.ownMachines = () => (told ??= recent());
  return {handlers: computeHandlers({...parts, admitter, provisioner}), admitter, machines};
}

/** A machine shows its terms on its agent, and keeps to its ceiling even while its maker is away. */
function beAMachine(shared: Shared): void {
  const {log, agents, directory, errands, monitor, notes} = shared;
  let own = notes.get('machine');
  errands.push(({machine, ...order}) =>
    Promise.resolve(machine && {order, whenStored: () => void (own = notes.set('machine', machine))}),
  );
  directory.additions.push(({id}) => (own?.agent_id === id ? {compute: own} : {}));
  monitor.on('surveyed', () => {
    const reason = own && overdue(own, Date.now());
    if (!reason) return;
    for (const {id} of agents.unfinished().filter(({intent}) => !intent)) {
      stopWithReason(id, reason, shared).catch((err: unknown) =>
        log.error({err, agent: id}, 'it could not be stopped'),
      );
    }
  });
}
