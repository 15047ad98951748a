import {spawnSync} from 'node:child_process';
import {accessSync, constants, existsSync} from 'node:fs';
import {dirname} from 'node:path';
import {inspectPrograms, installCommand} from '../../../bin/system-programs.cjs';
import type {Output} from '../../../daemon-client/catalog/index.ts';
import {whyOutdated} from '../../../daemon-client/daemon-process.ts';
import {errorBody, isRefusal, messageOf, Refusal} from '../../../daemon-client/errors.ts';
import {count} from '../../../daemon-client/text.ts';
import {freeBytes} from '../../platform/files/free-space.ts';
import {build} from '../../platform/installation.ts';
import {findProgram} from '../../platform/process/find-program.ts';
import {whyNoRecording} from '../../platform/recording/recorder.ts';
import {runtimes} from '../../platform/runtimes/index.ts';
import {checkLines} from '../print/system.ts';
import type {Session} from '../session.ts';
import {validateConfig} from './config.ts';
import {herdrChecks} from './herdr-check.ts';

type Check = Output<'doctor'>[number];

const LOW_ON_ROOM_MB = 100;

const ok = (name: string, detail: string): Check => ({name, status: 'ok', detail, fix: null});
const warning = (name: string, detail: string, fix: string): Check => ({name, status: 'warning', detail, fix});
const problem = (name: string, detail: string, fix: string): Check => ({name, status: 'problem', detail, fix});

/** It changes nothing, and does not start the daemon. */
export async function doctor({probe}: {probe?: boolean}, session: Session): Promise<Check[]> {
  const checks = [
    ok('node', process.version),
    ...systemPrograms(),
    ...(await herdrChecks(session.stateFolder)),
    ...agentClis(),
    gitIdentity(),
    ...recording(),
    await nativeModules(),
    stateFolder(session.stateFolder),
    await config(session),
    ...(await daemonAndTools(session, Boolean(probe))),
  ];
  const problems = checks.filter(({status}) => status === 'problem');
  if (problems.length === 0) return checks;
  throw new Refusal('doctor_found_problems', `${count(problems.length, 'problem')}\n${checkLines(checks)}`, {
    guidance: 'Apply each fix, then run `caco doctor` again.',
    checks,
  });
}

function systemPrograms(): Check[] {
  return inspectPrograms().map(({name, version, problem: fault}) => {
    if (!fault) return ok(name, version ?? '');
    return problem(name, fault, installCommand([name])?.join(' ') ?? `Install ${name} with your package manager.`);
  });
}

function agentClis(): Check[] {
  return Object.values(runtimes).flatMap(({program, variantOf}) => {
    if (!program || variantOf) return [];
    const path = findProgram(program.name, process.env);
    return path ? ok(program.name, path) : warning(program.name, 'not on PATH', program.install);
  });
}

function gitIdentity(): Check {
  const {status, stdout} = spawnSync('git', ['config', 'user.email'], {encoding: 'utf8', timeout: 10_000});
  if (status === 0) return ok('git identity', stdout.trim());
  const fix = 'git config --global user.name NAME && git config --global user.email EMAIL';
  return warning('git identity', 'not set, so agents may be unable to commit', fix);
}

function recording(): Check[] {
  const why = whyNoRecording();
  return why ? [warning('perl', `${why}, so no terminal is recorded`, 'Install perl, with Time::HiRes.')] : [];
}

async function nativeModules(): Promise<Check> {
  try {
    await Promise.all([import('node-pty'), import('@photostructure/sqlite')]);
    return ok('native modules', `load on ${process.platform} ${process.arch}`);
  } catch (error) {
    return problem('native modules', messageOf(error), 'Install Caco again, with this version of Node.');
  }
}

function stateFolder(folder: string): Check {
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    accessSync(`${nearest}/.`, constants.W_OK);
    const megabytes = Math.floor(freeBytes(nearest) / 1e6);
    if (megabytes >= LOW_ON_ROOM_MB) return ok('state folder', folder);
    const verdict = megabytes === 0 ? problem : warning;
    return verdict('state folder', `${folder} has ${megabytes} MB free`, 'Free some room; `caco prune run` may.');
  } catch (error) {
    return problem('state folder', messageOf(error), 'Set CACOPHONY_DIR to a folder that you can write to.');
  }
}

async function config(session: Session): Promise<Check> {
  try {
    const {files, warnings} = await validateConfig({}, session);
    if (warnings.length > 0) return warning('config', warnings.join('\n'), 'Remove or correct these keys.');
    return ok('config', files.join(', ') || 'none, so the defaults apply');
  } catch (error) {
    return problem('config', messageOf(error), errorBody(error).guidance);
  }
}

async function daemonAndTools(session: Session, probe: boolean): Promise<Check[]> {
  try {
    const {pid, version, build: id} = (await session.quietClient.call('status', {})).daemon;
    const why = whyOutdated({version, id}, build);
    if (why) return [warning('daemon', why, 'caco daemon restart'), ...notProbed(probe, 'caco daemon restart')];
    const ofDaemon = [...(await missingRepositories(session)), ...(await drivenTools(session, probe))];
    return [ok('daemon', `${version}, pid ${pid}`), ...ofDaemon];
  } catch (error) {
    if (!isRefusal(error, 'daemon_not_running'))
      return [problem('daemon', messageOf(error), errorBody(error).guidance)];
    return [ok('daemon', 'not running; it starts on demand'), ...notProbed(probe, 'caco daemon start')];
  }
}

async function missingRepositories({quietClient}: Session): Promise<Check[]> {
  const projects = await quietClient.call('project.list', {});
  return projects
    .filter(({is_missing: isMissing}) => isMissing)
    .map(({name, remote}) => warning(`project ${name}`, `${remote} is gone`, `caco project move ${name} PATH`));
}

/** A turn has the daemon's PATH and logins, which need not be this shell's. */
async function drivenTools({quietClient, token}: Session, probe: boolean): Promise<Check[]> {
  if (token) return notProbed(probe, 'Ask the operator to run `caco doctor --probe`.');
  const reports = await quietClient.call('agent.tools', {used: true, probe});
  return reports.map(({tool, roles, path, version, problem: fault, fix}) => {
    const name = `driven ${tool}`;
    const users = `for ${roles.join(', ')}`;
    if (!fault) return ok(name, [version, path, users].filter(Boolean).join(', '));
    return problem(name, `in the daemon's environment, ${fault} (${users})`, fix ?? '');
  });
}

function notProbed(probe: boolean, fix: string): Check[] {
  return probe ? [warning('driven tools', 'not probed, which only a current daemon does, for the operator', fix)] : [];
}
