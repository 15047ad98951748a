import {ceilingsText} from '../../../daemon-client/compute-text.ts';
import {age} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {table} from './table.ts';

export const computePrinters: Printers = {
  'compute.list'(machines) {
    if (machines.length === 0) return 'No machines. `caco agent new --compute PROVIDER` makes one.';
    const rows = machines.map((machine) => [
      ...[machine.name, machine.agent_name, machine.phase],
      age(machine.created_at, machine.ended_at ? Date.parse(machine.ended_at) : Date.now()),
      ...[ceilingsText(machine), machine.problem ?? ''],
    ]);
    return table([['MACHINE', 'AGENT', 'PHASE', 'TIME', 'CEILINGS', 'PROBLEM'], ...rows]);
  },
  'compute.destroy': ({name, agent_name: agent}) => `${name} is destroyed. ${agent} is listed on this node.`,
};
