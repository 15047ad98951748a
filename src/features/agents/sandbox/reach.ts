import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Caller} from '../../feature.ts';
import type {Directory, Selector} from '../directory.ts';

/** Of the operations that any agent may call, those that tell nothing of another agent's work unless they name it. */
const WITHIN_REACH = [
  /^(status|msg\.(send|inbox)|loop)$/,
  /^agent\.(status|logs|diff|conversation|checkpoints)$/,
  /^(bd|herd|agi)\./,
  /^(role\.(list|send|inbox)|stand\.(lease|release|status|profiles))$/,
];

/** Through the daemon, a sandboxed agent could otherwise read another's work, or have one outside act for it. */
export async function keepWithinSandbox(
  directory: Directory,
  caller: Caller & {kind: 'agent'},
  operation: string,
  input: Partial<Selector>,
): Promise<void> {
  if (!directory.describe(caller.id).sandboxed) return;
  const refusal = (message: string) => new Refusal('forbidden', message, {guidance: 'Ask the operator.'});
  if (!WITHIN_REACH.some((names) => names.test(operation))) throw refusal('A sandboxed agent may not do this');

  const {id, parent} = directory.describe((await directory.findOrCaller(input, caller)) ?? caller.id);
  if (id !== caller.id && parent !== caller.id) throw refusal('A sandboxed agent reaches only itself and its children');
}
