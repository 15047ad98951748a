import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import type {Trace} from '../../landing/radar/radar.ts';
import {lineKey, type Line} from '../../landing/target-watch.ts';
import type {Shared} from '../below.ts';
import type {Peer} from '../mesh/peers.ts';
import {digestOf} from '../mesh/presence.ts';
import {question} from '../mesh/question.ts';
import type {GitService} from './git-service.ts';

type Needs = Pick<Shared, 'log' | 'projects' | 'radar' | 'targets' | 'handlers' | 'mesh' | 'peers'> & {
  gitService: GitService;
};

/** Brings the work of the other nodes' agents into the radar of their project's home. */
export class SharedRadar {
  readonly #needs: Needs;
  readonly #turns = new KeyedQueue();
  readonly #ask: (node: string, details: {fresh: string[]}) => Promise<Trace[]>;
  /** By node. One that is out of reach counts as it last was. */
  readonly #known = new Map<string, {work: string; traces: {line: Line; trace: Trace}[]}>();
  #lines: Line[] = [];

  constructor(needs: Needs) {
    this.#needs = needs;
    const {log, projects, radar, targets, handlers, peers} = needs;
    const complain = (err: unknown) => log.warn({err}, "another node's work could not be read");

    this.#ask = question<{fresh: string[]}, Trace[]>(needs, 'work', async ({fresh}) => {
      const call = {caller: {kind: 'operator'}, requestId: undefined, hungUp: new AbortController().signal} as const;
      for (const project of fresh)
        if (!projects.isAtHome(project)) await handlers['agent.conflicts']?.({project}, call);
      return radar.traces();
    });
    targets.interests.push(() => this.#lines);
    peers.on('forgotten', () => void this.#sweep().catch(complain));
    peers.on('heard', (peer) => {
      const {name, work} = peer.presence;
      if (this.#known.get(name)?.work !== work && this.#turns.length(name) === 0) this.#pull(peer, []).catch(complain);
    });
    radar.refreshers.push(async (project) => {
      const fresh = projects.all().flatMap(({id}) => ((project ?? id) === id && projects.isAtHome(id) ? id : []));
      const reachable = fresh.length > 0 ? peers.all().filter(({isLive}) => isLive) : [];
      await Promise.all(reachable.map((peer) => this.#pull(peer, fresh).catch(complain)));
    });
  }

  #pull(peer: Peer, fresh: string[]): Promise<void> {
    const {projects, targets, gitService} = this.#needs;
    const node = peer.presence.name;
    return this.#turns.run(node, async () => {
      const {projects: offers} = peer.presence;
      const all = await this.#ask(node, {fresh});
      const traces: {line: Line; trace: Trace}[] = [];
      for (const project of projects.all()) {
        const isShared =
          projects.isAtHome(project.id) && offers.some(({name, home}) => name === project.id && home !== node);
        const ofProject = isShared ? all.filter((trace) => trace.project === project.id) : [];
        if (ofProject.length === 0) continue;
        const canonical = await gitService.fetchWork(
          project,
          node,
          ofProject.map(({checkpoint}) => checkpoint),
        );
        const lineOf = (target: string) => ({canonical, remote: project.remote, target});
        for (const target of new Set(ofProject.map((trace) => trace.target))) {
          if (!this.#lines.some((line) => lineKey(line) === lineKey(lineOf(target))))
            await targets.fetch(lineOf(target));
        }
        traces.push(...ofProject.map((trace) => ({line: lineOf(trace.target), trace})));
      }
      // Its presence may be older than its answer.
      this.#known.set(node, {work: digestOf(all), traces});
      await this.#sweep();
    });
  }

  async #sweep(): Promise<void> {
    const {radar, peers} = this.#needs;
    for (const node of this.#known.keys()) if (!peers.find(node)) this.#known.delete(node);
    const all = [...this.#known.values()].flatMap(({traces}) => traces);
    const distinct = (lines: Line[]) => [...new Map(lines.map((line) => [lineKey(line), line])).values()];
    const touched = distinct([...this.#lines, ...all.map(({line}) => line)]);
    this.#lines = distinct(all.map(({line}) => line));

    for (const line of touched) {
      const onLine = all.filter((one) => lineKey(one.line) === lineKey(line));
      radar.visitors.set(
        lineKey(line),
        onLine.map(({trace}) => trace),
      );
    }
    for (const line of touched) await radar.sweep(line);
  }
}
