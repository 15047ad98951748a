import {once} from 'node:events';
import {createServer} from 'node:http';
import {join} from 'node:path';
import {text} from 'node:stream/consumers';
import {answer} from './github-api.ts';

const TOKEN = 'dummy-token';

/** A stand-in for GitHub: bare repositories, and the pull requests between them. */
class GitHub {
  /** Each has `checks` and `reviews`, which a test may set. */
  pulls = [];
  /** The rules of every repository. */
  rules = {allowsAutoMerge: true, requiresReview: false};
  /** By the name of a request: called before it is answered, once. What it throws is GitHub's error. */
  before = {};
  /** As `before`, when the request has had its effect. */
  after = {};
  /** How many more times it says of a pull request that it has not worked out whether that can be merged. */
  undecided = 0;
  #fleet;

  constructor(fleet) {
    this.#fleet = fleet;
  }

  folder(repository) {
    return join(this.#fleet.folder, 'github', `${repository}.git`);
  }

  git(repository, ...args) {
    return this.#fleet.git(args, this.folder(repository));
  }

  /** Makes `owner/name` as a copy of the fleet's repository, and returns its URL. */
  host(repository) {
    this.#fleet.git(['clone', '--bare', '--no-hardlinks', this.#fleet.repository, this.folder(repository)]);
    return `https://github.com/${repository}.git`;
  }

  branches(repository) {
    return this.git(repository, 'for-each-ref', '--format=%(refname:short)', 'refs/heads').split('\n');
  }

  /** Someone else's commit. */
  push(repository, branch, files) {
    const clone = join(this.#fleet.folder, `colleague-${this.git(repository, 'rev-parse', branch)}`);
    this.#fleet.git(['clone', '--branch', branch, this.folder(repository), clone]);
    this.#fleet.commit(files, clone);
    this.#fleet.git(['push'], clone);
    return this.git(repository, 'rev-parse', branch);
  }

  open(fields) {
    const pull = {number: this.pulls.length + 1, state: 'OPEN', checks: [], reviews: [], autoMerge: null, ...fields};
    this.pulls.push(pull);
    return pull;
  }

  /** The head of one that has ended stays where it was. */
  headOf(pull) {
    return pull.lastHead ?? this.git(pull.headRepository, 'rev-parse', `refs/heads/${pull.branch}`);
  }

  isBlocked(pull) {
    return this.rules.requiresReview && !pull.reviews.includes('APPROVED');
  }

  approve(pull) {
    pull.reviews = ['APPROVED'];
    if (pull.autoMerge) this.merge(pull, pull.autoMerge);
  }

  close(pull) {
    Object.assign(pull, {lastHead: this.headOf(pull), state: 'CLOSED'});
  }

  /** Squashes it onto its base. */
  merge(pull, {commitHeadline = pull.title, commitBody = ''} = {}) {
    const git = (...args) => this.git(pull.repository, ...args);
    const lastHead = this.headOf(pull);
    git('fetch', this.folder(pull.headRepository), `+${pull.branch}:refs/pull/${pull.number}/head`);
    const tree = git('merge-tree', '--write-tree', pull.base, lastHead);
    const mergeCommit = git('commit-tree', tree, '-p', pull.base, '-m', `${commitHeadline}\n\n${commitBody}`);
    git('update-ref', `refs/heads/${pull.base}`, mergeCommit);
    Object.assign(pull, {lastHead, mergeCommit, state: 'MERGED'});
  }
}

/** Gives a fleet the real gh, and turns both gh and git from github.com to the stand-in. Call it before the first command. */
export async function standInGitHub(fleet) {
  const github = new GitHub(fleet);
  const socket = join(fleet.folder, 'github.sock');
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const isKnown = request.headers.authorization?.endsWith(` ${TOKEN}`);
    const [status, reply] = isKnown ? await answer(github, request, body) : [401, {message: 'Bad credentials'}];
    response.writeHead(status, {'content-type': 'application/json', connection: 'close'}).end(JSON.stringify(reply));
  });
  await once(server.listen(socket), 'listening');
  fleet.cleanUps.push(() => void server.close());

  fleet.allowProgram('gh');
  fleet.write(join(fleet.home, '.config/gh/config.yml'), `version: "1"\nhttp_unix_socket: ${socket}\n`);
  for (const prefix of ['https://github.com/', 'git@github.com:']) {
    fleet.git(['config', '--global', '--add', `url.${join(fleet.folder, 'github')}/.insteadOf`, prefix]);
  }
  // With only the file protocol, a URL that is not rewritten fails instead of reaching a host.
  Object.assign(fleet.environment, {GH_TOKEN: TOKEN, GIT_ALLOW_PROTOCOL: 'file', DO_NOT_TRACK: '1'});
  return github;
}
