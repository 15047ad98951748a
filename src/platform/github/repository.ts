import {execa} from 'execa';

/** A repository on GitHub, or on a GitHub Enterprise host. */
export interface Repository {
  host: string;
  owner: string;
  name: string;
}

const WEB_URL = /^(?:https?|git):\/\/(?:[^/]*@)?(?<host>[\w.-]+)(?::\d+)?\/(?<path>.+)$/i;
const SSH_URL = /^(?:git\+)?ssh:\/\/(?:[^/]*@)?(?<host>[\w.-]+)(?::\d+)?\/(?<path>.+)$/i;
const SCP_FORM = /^(?:[^/]*@)?(?<host>[\w.-]+):\/?(?<path>[^/].*)$/;
const GITHUB_COM = /^(ssh\.|www\.)?github\.com$/i;
const OWNER_AND_NAME = /^(?<owner>[\w.-]+)\/(?<name>[\w.-]+?)(?:\.git)?\/*$/;

/** As gh's `--repo` takes it. */
export function fullName({host, owner, name}: Repository): string {
  return `${host}/${owner}/${name}`;
}

/** The repository that a git URL names, if it has the form that GitHub's have. */
export async function repositoryAt(url: string): Promise<Repository | undefined> {
  const web = WEB_URL.exec(url);
  const {host: written, path = ''} = (web ?? SSH_URL.exec(url) ?? SCP_FORM.exec(url))?.groups ?? {};
  const {owner, name} = OWNER_AND_NAME.exec(path)?.groups ?? {};
  if (!written || !owner || !name) return undefined;

  const host = (web || GITHUB_COM.test(written) ? written : await behindSshAlias(written)).toLowerCase();
  // A bare word is a shorthand for git to expand, such as `gh:team/lighthouse`.
  if (!web && !host.includes('.')) return undefined;
  return {host: GITHUB_COM.test(host) ? 'github.com' : host, owner, name};
}

/** People with two accounts give github.com other names in their ssh config. `-G` prints it, and connects to nothing. */
async function behindSshAlias(alias: string): Promise<string> {
  const {stdout} = await execa('ssh', ['-G', '--', alias], {stdin: 'ignore', timeout: 5000, reject: false});
  return /^hostname (\S+)$/m.exec(stdout ?? '')?.[1] ?? alias;
}
