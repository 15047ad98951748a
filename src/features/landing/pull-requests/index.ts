import {existsSync} from 'node:fs';
import type {Logger} from 'pino';
import type {PullRequest} from '../../../../daemon-client/records/landing.ts';
import {printable} from '../../../../daemon-client/text.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import {GitError} from '../../../platform/git/git.ts';
import {GhError, ghFor} from '../../../platform/github/gh.ts';
import {Pulls} from '../../../platform/github/pulls.ts';
import {repositoryAt, type Repository} from '../../../platform/github/repository.ts';
import {redactUrls} from '../../../platform/guard/redact.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {savedEnvironment} from '../../agents/environment.ts';
import {projectOf} from '../../checkouts/friend-access.ts';
import {Rejection, type Delivery, type Destination} from '../destination.ts';
import {fetchBase} from './branches.ts';
import {Publisher} from './publisher.ts';
import {recordOf} from './record.ts';
import {findTopology} from './topology.ts';

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  log: Logger;
}

/** The modes `pr_review` and `pr_auto_merge`. Whatever git or gh refuses is thrown as a `Rejection`. */
export class PullRequests {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** `earlier` is the agent's last pull request. Nothing is pushed until `publish`. */
  destination(delivery: Delivery, earlier: PullRequest | undefined): Promise<Destination> {
    const {agent, checkout} = delivery;
    const {config, log} = this.#needs;
    return rejecting(async () => {
      const declared = config.current.projects.find(({name}) => name === projectOf(agent, checkout))?.remotes ?? [];
      const topology = await findTopology(delivery, declared);
      const publisher = new Publisher(delivery, topology, this.#pulls(delivery, topology.base.repository), earlier);
      await publisher.tryGitHub();
      return {
        name: `${topology.base.name}/${topology.baseBranch}`,
        remote: topology.head.url,
        tip: () => rejecting(() => fetchBase(checkout, topology)),
        async publish(candidate) {
          const published = await rejecting(() => publisher.publish(candidate));
          if (published.kind === 'pull_request' && published.caveat) log.warn({agent: agent.id}, published.caveat);
          return published;
        },
      };
    });
  }

  /** Asks GitHub how it stands now. A failure says nothing about the pull request, which may well still be open. */
  look(
    delivery: Delivery,
    known: Pick<PullRequest, 'number' | 'url'>,
  ): Promise<{pullRequest: PullRequest; mergeCommit: string | undefined}> {
    return rejecting(async () => {
      // From its own address, since the project's remotes may have been changed since it was opened.
      const repository = await repositoryAt(known.url.replace(/\/pull\/\d+$/, ''));
      if (!repository) throw new Rejection('publish_failed', `${known.url} is not the address of a pull request`);
      const pull = await this.#pulls(delivery, repository).view(known.number);
      return {pullRequest: recordOf(pull), mergeCommit: pull.mergeCommit?.oid};
    });
  }

  #pulls({agent, checkout}: Delivery, repository: Repository): Pulls {
    const files = agentFiles(this.#needs.stateFolder, agent);
    // A pull request can stay open for longer than its agent's files are kept.
    const environment = existsSync(files.environment) ? savedEnvironment(files) : process.env;
    return new Pulls(ghFor(projectOf(agent, checkout), environment), repository);
  }
}

async function rejecting<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Rejection || error instanceof GitError || error instanceof GhError)) throw error;
    const reason = printable(redactUrls(error.message));
    if (error instanceof Rejection) throw new Rejection(error.cause, reason);
    throw new Rejection(error instanceof GhError && error.needsSetUp ? 'setup_failed' : 'publish_failed', reason);
  }
}
