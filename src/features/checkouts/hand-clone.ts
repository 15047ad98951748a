import {readdirSync} from 'node:fs';
import {join, resolve} from 'node:path';
import type {Output, ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';
import {sparseFolder} from '../../platform/config/git-schema.ts';
import {lookUp} from '../../platform/files/look-up.ts';
import {git, GitError} from '../../platform/git/git.ts';
import {redactUrls} from '../../platform/guard/redact.ts';
import {canonicalOf, remoteTarget, unreachable} from './canonical.ts';
import {cloneRemote} from './own-objects.ts';
import {chooseProject} from './project-choice.ts';
import type {Projects} from './projects.ts';
import {addSettings, NO_PUSHES, shapeOf, type Declared} from './shape.ts';
import {setCone} from './sparse.ts';

type Order = ParsedInput<'git.clone'>;
type Check = Output<'git.clone'>['checks'][number];

/** `caco git clone`: the clone that a `full` checkout begins as, in a folder of the operator's. */
export async function cloneByHand(stateFolder: string, projects: Projects, order: Order): Promise<Output<'git.clone'>> {
  const {project} = await chooseProject(projects, order);
  const {id, remote} = project;
  const canonical = canonicalOf(stateFolder, project);
  const shape = shapeOf(canonical);
  const sparse = order.sparse.length > 0 ? order.sparse.map(parseFolder) : shape.sparse;
  const cwd = resolve(order.cwd ?? '/', order.into);
  const found = lookUp(cwd);
  if (found && (!found.isDirectory() || readdirSync(cwd).length > 0)) {
    throw new Refusal('invalid_request', `${cwd} is already there`, {guidance: 'Name a new or empty folder.'});
  }

  const branch = await remoteTarget(remote, order.branch, canonical);
  await cloneRemote({canonical, remote}, cwd, {...order, branch}).catch(unreachable);
  const closed = shape.pushesToOrigin ? [] : [['remote.origin.pushurl', NO_PUSHES] as const];
  await addSettings(join(cwd, '.git'), [...shape.settings, ...closed]);
  await setCone(cwd, sparse);
  await git(['checkout', '--quiet', branch, '--'], {cwd}).catch(unreachable);

  const checks = order.check ? await prove(cwd, projects.declared(id)) : [];
  const failed = checks.filter(({status}) => status === 'failed').map(({name, detail}) => `${name}: ${detail}`);
  if (failed.length > 0) {
    throw new Refusal('clone_check_failed', [`${cwd} was cloned, and failed its check.`, ...failed].join('\n'), {
      guidance: `See the \`git\` and \`remotes\` of ${id} in config.yaml.`,
      checks,
    });
  }
  return {project: id, path: cwd, remote: redactUrls(remote), branch, sparse, checks};
}

function parseFolder(text: string): string {
  const {data, error} = sparseFolder().safeParse(text);
  if (data) return data;
  throw new Refusal('invalid_request', `--sparse ${text} ${error?.issues[0]?.message}`, {
    guidance: 'Such as `src/app`.',
  });
}

async function prove(cwd: string, declared: Declared | undefined): Promise<Check[]> {
  const remotes = declared?.remotes ?? [];
  const pushTo = declared?.integration.reintegrate_target ?? 'origin';
  const mayPush = remotes.find(({name}) => name === pushTo)?.push ?? pushTo === 'origin';
  const others = remotes.filter(({name, url}) => url && name !== 'origin').map(({name}) => name);

  const checks = [await attempt('identity', () => proveIdentity(cwd, declared))];
  for (const name of ['origin', ...others]) {
    checks.push(
      await attempt('ls-remote', () => git(['ls-remote', '--', name, 'HEAD'], {cwd}).then(() => `${name} answers`)),
    );
  }
  if (!mayPush)
    return [...checks, {name: 'push', status: 'skipped', detail: `config.yaml allows no pushes to ${pushTo}`}];
  const push = ['push', '--dry-run', '--quiet', '--force', '--', pushTo, 'HEAD:refs/heads/caco-clone-check'];
  return [...checks, await attempt('push', () => git(push, {cwd}).then(() => `${pushTo} takes a dry run`))];
}

/** git would make up an author from the host's name, and a variable such as GIT_AUTHOR_NAME wins over any config. */
async function proveIdentity(cwd: string, declared: Declared | undefined): Promise<string> {
  const ident = await git(['var', 'GIT_AUTHOR_IDENT'], {cwd, config: ['user.useConfigOnly=true']});
  const [author = '', name, email] = /^(.*) <(.*)>/.exec(ident) ?? [];
  const wanted = {name, email, ...declared?.git.identity};
  if (wanted.name === name && wanted.email === email) return author;
  throw new GitError(`commits would be by ${author}, not ${wanted.name} <${wanted.email}>`);
}

async function attempt(name: Check['name'], proof: () => Promise<string>): Promise<Check> {
  try {
    return {name, status: 'passed', detail: await proof()};
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return {name, status: 'failed', detail: messageOf(error).replace(/\s+/g, ' ')};
  }
}
