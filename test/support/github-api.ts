import {existsSync} from 'node:fs';

/** Answers one of gh's requests for the stand-in GitHub. A query is known by its name, and gets every field. */
export async function answer(github, {method, url}, body) {
  const sent = JSON.parse(body || '{}');
  const isGraphQl = url === '/graphql';
  const name = isGraphQl ? /(?:query|mutation) (\w+)/.exec(sent.query)?.[1] : method;
  try {
    await interrupt(github.before, name);
    const reply = isGraphQl ? {data: graphQl(github, name, sent.variables)} : rest(github, method, url, sent);
    await interrupt(github.after, name);
    return [200, reply];
  } catch ({message}) {
    return isGraphQl ? [200, {errors: [{message}]}] : [422, {message}];
  }
}

function interrupt(interruptions, name) {
  const interruption = interruptions[name];
  delete interruptions[name];
  return interruption?.();
}

function rest(github, method, url, sent) {
  const [, repository, number] = /^\/repos\/(.+)\/pulls\/(\d+)$/.exec(url) ?? [];
  const pull = pullOf(github, repository, Number(number));
  if (method === 'PATCH') Object.assign(pull, sent);
  return {number: pull.number, auto_merge: pull.autoMerge && {merge_method: 'squash'}};
}

function graphQl(github, operation, variables = {}) {
  const {owner, repo, name = repo, input} = variables;
  const repository = `${owner}/${name}`;
  if (owner && !existsSync(github.folder(repository))) {
    throw new Error(`Could not resolve to a Repository with the name '${repository}'.`);
  }
  const defaultBranchRef = {name: 'main'};

  switch (operation) {
    case 'RepositoryInfo':
      return {repository: {id: repository, name, owner: {login: owner}, defaultBranchRef, viewerPermission: 'WRITE'}};
    case 'PullRequest_fields':
      return {PullRequest: {fields: []}};
    case 'PullRequest_fields2':
      return {WorkflowRun: {fields: []}};
    case 'PullRequestList':
    case 'PullRequestForBranch': {
      const {headBranch, headRefName = headBranch, state, states = state} = variables;
      const nodes = github.pulls
        .filter((pull) => pull.repository === repository && pull.branch === headRefName)
        .filter((pull) => states?.includes(pull.state) ?? true)
        .map((pull) => node(github, pull));
      return {repository: {defaultBranchRef, pullRequests: {totalCount: nodes.length, nodes: nodes.reverse()}}};
    }
    case 'PullRequestByNumber': {
      const pullRequest = node(github, pullOf(github, repository, variables.pr_number));
      if (github.undecided-- > 0) pullRequest.mergeStateStatus = 'UNKNOWN';
      return {repository: {pullRequest}};
    }
    case 'PullRequestCreate':
      return {createPullRequest: {pullRequest: node(github, create(github, input))}};
    case 'PullRequestMerge': {
      const pull = toBeMerged(github, input);
      if (github.isBlocked(pull)) throw new Error('At least 1 approving review is required.');
      github.merge(pull, input);
      return {mergePullRequest: {clientMutationId: ''}};
    }
    case 'PullRequestAutoMerge': {
      const pull = toBeMerged(github, input);
      if (!github.rules.allowsAutoMerge) throw new Error('Pull request Auto merge is not allowed for this repository');
      if (!github.isBlocked(pull)) throw new Error('Pull request Pull request is in clean status');
      pull.autoMerge = input;
      return {enablePullRequestAutoMerge: {clientMutationId: ''}};
    }
    case 'PullRequestAutoMergeDisable':
      github.pulls[variables.prID - 1].autoMerge = null;
      return {disablePullRequestAutoMerge: {clientMutationId: ''}};
    default:
      throw new Error(`The stand-in does not know ${operation}`);
  }
}

function pullOf(github, repository, number) {
  const pull = github.pulls.find((each) => each.repository === repository && each.number === number);
  if (!pull) throw new Error(`Could not resolve to a PullRequest with the number of ${number}.`);
  return pull;
}

function create(github, {repositoryId: repository, headRefName, baseRefName: base, title, body}) {
  const [branch, owner] = headRefName.split(':').reverse();
  const headRepository = owner ? repository.replace(/^[^/]+/, owner) : repository;
  if (!github.branches(headRepository).includes(branch)) throw new Error('Head ref must be a branch');
  const isTwin = (pull) => pull.state === 'OPEN' && pull.headRepository === headRepository && pull.branch === branch;
  if (github.pulls.some(isTwin)) throw new Error(`A pull request already exists for ${headRefName}.`);
  return github.open({repository, headRepository, branch, base, title, body});
}

function toBeMerged(github, {pullRequestId, expectedHeadOid, mergeMethod}) {
  const pull = github.pulls[pullRequestId - 1];
  if (mergeMethod !== 'SQUASH') throw new Error('This repository allows only squash merges');
  if (expectedHeadOid && expectedHeadOid !== github.headOf(pull)) throw new Error('Head branch was modified.');
  return pull;
}

function node(github, pull) {
  const {number, state, title, reviews, checks} = pull;
  const oid = github.headOf(pull);
  const decision = reviews.find((review) => review !== 'COMMENTED') ?? 'REVIEW_REQUIRED';
  return {
    ...{id: String(number), number, state, title, url: `https://github.com/${pull.repository}/pull/${number}`},
    ...{baseRefName: pull.base, headRefName: pull.branch, headRefOid: oid, commits: {nodes: [{commit: {oid}}]}},
    headRepositoryOwner: {login: pull.headRepository.split('/')[0]},
    headRepository: {id: pull.headRepository, name: pull.headRepository.split('/')[1]},
    isCrossRepository: pull.headRepository !== pull.repository,
    mergeCommit: pull.mergeCommit ? {oid: pull.mergeCommit} : null,
    mergeStateStatus: github.isBlocked(pull) ? 'BLOCKED' : 'CLEAN',
    reviewDecision: github.rules.requiresReview ? decision : null,
    latestReviews: {nodes: reviews.map((review) => ({state: review}))},
    statusCheckRollup: {nodes: [{commit: {statusCheckRollup: checks.length > 0 ? {contexts: {nodes: checks}} : null}}]},
  };
}
