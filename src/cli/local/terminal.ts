import {spawnSync} from 'node:child_process';
import type {Readable} from 'node:stream';
import {offerMissingPrograms} from '../../../bin/system-programs.cjs';
import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import {build} from '../../platform/installation.ts';
import {currentFolder} from '../../platform/process/current-folder.ts';
import {findProgram} from '../../platform/process/find-program.ts';
import {noticeOutdatedDaemon} from '../outdated.ts';
import type {Session} from '../session.ts';

export async function openCockpit(session: Session): Promise<void> {
  await requirePrograms();
  const events = await earlyEvents(session);
  if (!events) {
    await session.client.call('status', {});
    await noticeOutdatedDaemon(session, false);
  }

  const {entry} = await import('../../cockpit/main.tsx');
  const {stateFolder, token} = session;
  await entry.open({stateFolder, token, cwd: currentFolder(), environment: process.env, events});
}

/** Has the daemon make its snapshot while the cockpit loads. Nothing, if it must first be started or replaced. */
async function earlyEvents({client}: Session): Promise<Readable | undefined> {
  const events = await client.openEvents().catch(() => undefined);
  if (client.daemonBuild?.id === build.id && client.daemonBuild.version === build.version) return events;
  return void events?.destroy();
}

export async function openDemo(session: Session): Promise<null> {
  requireTerminal(session);
  await requirePrograms();
  await (await import('../../demo/main.ts')).entry.runDemo();
  return null;
}

export async function attach({raw, fork, ...selector}: ParsedInput<'agent.attach'>, session: Session): Promise<null> {
  const {id, host} = await session.client.call('agent.status', selector);
  const command = host === 'none' && !raw ? undefined : await session.client.call('agent.terminal', {agent: id, fork});
  requireTerminal(session);
  if (raw && command) {
    const {program, args} = command.raw ?? command;
    const {error, status} = spawnSync(program, args, {stdio: 'inherit', env: {...process.env, TMUX: undefined}});
    if (error) throw error;
    process.exitCode = status ? 1 : 0;
  } else {
    const {entry} = await import('../../cockpit/main.tsx');
    await entry.open({
      stateFolder: session.stateFolder,
      cwd: currentFolder(),
      environment: process.env,
      attachTo: id,
      fork,
    });
  }
  return null;
}

export function requireTerminal({isInteractive}: Session): void {
  if (isInteractive) return;
  throw new Refusal('terminal_required', 'This command needs a terminal', {
    guidance: 'Run it in one, with its input and output not redirected.',
  });
}

/** Versions are left to `caco doctor`: asking for them would delay every first frame. */
async function requirePrograms(): Promise<void> {
  if (['git', 'tmux'].every((name) => findProgram(name, process.env)) || (await offerMissingPrograms())) return;
  throw new Refusal('doctor_found_problems', 'A program that Caco needs is missing', {
    guidance: 'Install it, then try again.',
  });
}
