import {constants} from 'node:fs';
import {chmod, copyFile, mkdir, rm} from 'node:fs/promises';
import {dirname, join, resolve} from 'node:path';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Import} from '../../../../daemon-client/records/compute.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {count, printable} from '../../../../daemon-client/text.ts';
import {readTail} from '../../../platform/files/read-file.ts';
import {redactSecrets} from '../../../platform/guard/redact.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import {replaceParts, type RecordedFrame} from '../../../platform/recording/parts.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {recordingFolder} from '../../agents/recording.ts';
import {saveOutput} from '../../agents/run-output.ts';
import {rememberedTarget, updateCanonical} from '../../checkouts/canonical.ts';
import type {Handlers} from '../../feature.ts';
import type {Shared} from '../below.ts';
import {reveal, storeUnseen} from './arrival.ts';
import {BREADCRUMB_KEYS, BREADCRUMBS, openBundle, pathOf, type Bundle} from './bundle.ts';
import {readCast} from './cast-file.ts';
import {rebuildWork} from './rebuild-work.ts';

/** Of each log, so much of its end shows in `agent logs`. The whole file is kept. */
const SHOWN_BYTES = 2 * 1024 * 1024;
const SCREEN = {columns: 120, rows: 36};

type Order = ParsedInput<'agent.import-artifacts'>;

export function importHandlers(needs: Shared): Handlers {
  const turns = new KeyedQueue();
  return {
    async 'agent.import-artifacts'(order) {
      const bundle = openBundle(resolve(order.cwd ?? '/', order.manifest));
      const {recording} = bundle.manifest;
      const frames = recording === undefined ? undefined : readCast(pathOf(bundle, recording), recording);
      await turns.run(bundle.id, () => importBundle(bundle, frames, order, needs));
      return needs.directory.describe(bundle.id);
    },
  };
}

/** An import that is cut short shows no new agent, and a repeat finishes it. */
async function importBundle(bundle: Bundle, frames: RecordedFrame[] | undefined, order: Order, needs: Shared) {
  const {stateFolder, agents} = needs;
  const {id, manifest} = bundle;
  refuseUnlessFree(id, needs);
  const stranger = {...manifest.agent, id, project: order.project ?? manifest.agent.project};
  await storeUnseen(stranger, {cwd: order.cwd, environment: order.environment}, needs);

  const own = agentFiles(stateFolder, agents.get(id));
  const files = await copyFiles(bundle, own.folder);
  const [run, log] = [agents.runOf(id), logOf(bundle)];
  if (log) saveOutput(own, run, log);
  const logAsScreen = log ? [{at: Date.now(), ...SCREEN, bytes: Buffer.from(log.replaceAll('\n', '\r\n'))}] : undefined;
  const shown = frames ?? logAsScreen;
  if (shown) replaceParts(recordingFolder(own), run.number, shown);
  const warnings = [...bundle.warnings, ...(await takeWork(bundle, needs))];

  const {backend = null, checkpoint_kind = null, checkpoint_reason = null} = manifest.microvm;
  const at = new Date().toISOString();
  const record: Import = {at, folder: own.folder, files, backend, checkpoint_kind, checkpoint_reason};
  const {state, reason = checkpoint_reason ?? 'imported from a result bundle', exit_code} = manifest.agent;
  agents.together(() => {
    agents.update(id, {imported: JSON.stringify(record), warnings: '[]'});
    reveal(id, {state, reason, exit_code: exit_code ?? null, warnings}, needs);
    agents.tell(agents.get(id), 'agent.imported', `has ${count(files.length, 'file')} from a result bundle`);
  });
}

/** A bundle may add to an agent that has only ever run elsewhere, and to no other. */
function refuseUnlessFree(id: string, {agents, checkouts, peers}: Shared): void {
  const refuse = (message: string, guidance: string) => new Refusal('agent_invalid_state', message, {guidance});
  const abroad = peers.all().flatMap((peer) => peer.mirror.agents.get(id) ?? [])[0];
  if (abroad) {
    const next = abroad.compute ? `caco compute destroy ${abroad.node} --force` : `caco node forget ${abroad.node}`;
    throw refuse(`${abroad.name} is still listed on ${abroad.node}`, `If that is gone, first run \`${next}\`.`);
  }
  const [agent] = agents.where('id = ?', id);
  if (!agent) return;
  checkouts.refuseIfPruned(agent.checkout_id);
  const hasRunHere = agents.runsWhere('agent_id = ? AND launched_at IS NOT NULL', id).length > 0;
  if (hasEnded(agent.state) && !hasRunHere && (agent.compute ?? agent.imported)) return;
  throw refuse(
    `The ID ${id} is that of ${agent.name}, which ${hasEnded(agent.state) ? 'has run here' : `is ${agent.state}`}`,
    "Take `id` out of the manifest's `agent`, and the bundle becomes an agent of its own.",
  );
}

/** Resolves to their paths in the agent's folder. */
async function copyFiles(bundle: Bundle, folder: string): Promise<string[]> {
  const {microvm, results} = bundle.manifest;
  const copies = new Map<string, string>();
  for (const [name, path] of bundle.files) {
    const places: string[] = BREADCRUMB_KEYS.flatMap((key) => (microvm[key] === name ? BREADCRUMBS[key] : []));
    if (results.includes(name)) places.push(join('result', path.replace(/^results?\//, '')));
    // `agent logs` reads this one, which is written anew.
    const kept = places.filter((place) => place !== 'result/stdout.log');
    for (const place of kept.length > 0 ? kept : [join('artifacts', path)]) copies.set(place, pathOf(bundle, name));
  }
  for (const [place, source] of copies) {
    const target = join(folder, place);
    if (target === source) continue;
    await mkdir(dirname(target), {recursive: true, mode: 0o700});
    await rm(target, {force: true});
    await copyFile(source, target, constants.COPYFILE_FICLONE);
    await chmod(target, 0o600);
  }
  return [...copies.keys()];
}

function logOf(bundle: Bundle): string {
  const {log, microvm} = bundle.manifest;
  const sections = [
    ['', log],
    ['── microVM console ──\n', microvm.console_log],
    ['── microVM supervisor ──\n', microvm.supervisor_log],
  ] as const;
  const textOf = (name: string) => (readTail(pathOf(bundle, name), SHOWN_BYTES) ?? '').replace(/^\ufeff/, '');
  const texts = sections.flatMap(([title, name]) => (name === undefined ? [] : title + textOf(name).trimEnd()));
  return redactSecrets(printable(texts.join('\n').replace(/\r\n?/g, '\n')));
}

/** Resolves to warnings. */
async function takeWork(bundle: Bundle, {agents, checkouts}: Shared): Promise<string[]> {
  const checkout = checkouts.get(agents.get(bundle.id).checkout_id);
  const {id, canonical, remote, target} = checkout;
  await updateCanonical(canonical, remote, target).catch(async (error: unknown) => {
    if (!(await rememberedTarget(canonical, target))) throw error;
  });
  const {work, warnings} = await rebuildWork(checkout, bundle);
  if (!work) return [...warnings, ...(await checkouts.make(id, new AbortController().signal))];

  warnings.push(...(await checkouts.takeIn(id, work)));
  const replaced = checkout.files_changed && checkouts.kept.of(id).findLast(({reason}) => reason === 'replaced');
  if (replaced) warnings.push(`The bundle's work has replaced what it had, which is the commit ${replaced.commit}.`);
  return warnings;
}
