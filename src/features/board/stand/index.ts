import type {Finding} from '../../../../daemon-client/records/health.ts';
import type {Stand} from '../../../../daemon-client/records/stand.ts';
import {printable} from '../../../../daemon-client/text.ts';
import type {Feature} from '../../feature.ts';
import type {Board} from '../index.ts';
import {Desk} from './desk.ts';
import {standFindings} from './findings.ts';
import {standHandlers} from './handlers.ts';
import {Herald} from './herald.ts';
import {Keeper} from './keeper.ts';
import {isWaiting, Leases, type LeaseRow} from './leases.ts';

const OUTPUT_TOLD = 2048;

/** One shared test environment a project. */
export function standPart(board: Board): Pick<Feature, 'handlers' | 'start'> & {findings: () => Finding[]} {
  const {store, feed, log, projects, downSteps, rulebook, beads, records, publisher} = board;
  const leases = new Leases(store);
  const desk = new Desk({...board, leases});
  const keeper = new Keeper(board, leases);
  const lastOutput = (lease: LeaseRow) => printable(keeper.site(lease.project).log(lease, OUTPUT_TOLD)).trim();
  const herald = new Herald({...board, leases, lastOutput});

  function describe(project: string): Stand {
    const [lease, last, outage] = [leases.active(project), leases.lastDeployed(project), leases.outage(project)];
    const {stand, problems} = rulebook.of(project);
    const obstacle = keeper.obstacles.get(project);
    const held = lease?.status === 'ready' ? 'ready' : 'preparing';
    return {
      ...{project, state: outage ? 'down' : lease ? held : 'free', reason: outage?.reason ?? null},
      port: stand.port ?? null,
      lease: lease ? desk.record(lease) : null,
      queue: leases.queue(project).map((queued) => desk.record(queued)),
      last: last?.ended_at ? desk.record(last) : null,
      problems: [...(obstacle ? [obstacle] : []), ...problems],
    };
  }

  /** A project that is removed may still have a lease. */
  const everyProject = () => [
    ...new Set([...projects.all().map(({id}) => id), ...leases.open().map((one) => one.project)]),
  ];

  leases.steps.push((lease) => {
    const text = `${beads.get(lease.bead).id}, for ${lease.holder}, ${lease.reason}`;
    feed.append(`stand.${lease.status}`, text, {
      project: lease.project,
      ...(lease.holder_id && {agentId: lease.holder_id}),
    });
    herald.withdraw(lease, `the lease is now ${lease.status}`);
  });
  leases.on('changed', publisher.noteChange).on('changed', keeper.hurry).on('changed', herald.postNews);
  beads.on('changed', (_, {key}) => leases.ofBead(key) && leases.lapse());
  records.waits.push(({key}) => {
    const lease = leases.ofBead(key);
    if (!lease || !isWaiting(lease)) return undefined;
    return lease.status === 'queued' ? desk.record(lease).reason : 'waits for its deploy to the stand';
  });
  downSteps.push(async () => {
    const known = everyProject();
    leases.cancelAll('was ended by `caco down`');
    await Promise.all(known.map((project) => keeper.tend(project)));
  });

  return {
    handlers: standHandlers({...board, leases, desk, keeper, herald, describe, lastOutput}),
    findings: () => everyProject().flatMap((id) => standFindings(describe(id), keeper.obstacles.get(id), Date.now())),
    start() {
      leases.lapse();
      herald.postNews();
      rulebook.on('changed', () => {
        // Not at once, since the rules may be changing inside a transaction.
        queueMicrotask(() =>
          everyProject()
            .filter((id) => rulebook.of(id).stand.port)
            .forEach(keeper.hurry),
        );
      });
      for (const project of everyProject()) {
        keeper.hurry(project);
        if (!leases.lastDeployed(project)) continue;
        rulebook.known(project).catch((err: unknown) => log.warn({err, project}, "the stand's settings were not read"));
      }
      return Promise.resolve();
    },
  };
}
