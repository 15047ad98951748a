import type {Import, Machine} from './records/compute.ts';
import {count, duration} from './text.ts';

export function ceilingsText({max_runtime_secs: seconds, max_retries: retries}: Machine): string {
  return `${duration(seconds)}, and ${retries === 1 ? '1 retry' : `${retries} retries`}`;
}

/** The lines of `agent status` about where it ran. */
export function computeFacts(machine: Machine | null, imported: Import | null) {
  return {
    compute: machine && `${machine.name} of ${machine.provider}, ${machine.phase}`,
    'machine kept': machine?.problem,
    ceilings: machine && ceilingsText(machine),
    checks: machine?.checks.map(({name, detail}) => `${name}: ${detail}`).join('\n'),
    'launch spec': machine?.launch_spec_hash,
    artifacts: machine && `${machine.artifacts.folder}, on ${machine.artifacts.node}`,
    imported: imported && `${count(imported.files.length, 'file')}, into ${imported.folder}`,
    backend: imported?.backend,
    checkpoint: [imported?.checkpoint_kind, imported?.checkpoint_reason].filter(Boolean).join(': '),
  };
}
