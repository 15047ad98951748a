import type {Member} from '../../../../daemon-client/records/node.ts';
import {endedStates, hasEnded} from '../../../../daemon-client/states.ts';
import type {Shared} from '../below.ts';
import type {Presence} from '../mesh/presence.ts';
import {choose, judge, type Candidate} from './score.ts';

const TAKES_A_PLACE = `NOT away AND state NOT IN (${[...endedStates, 'dormant'].map((state) => `'${state}'`).join()})`;

type Needs = Pick<Shared, 'store' | 'peers'> & {describe: () => Omit<Presence, 'address'>};

/** Every node, this one first. */
export class Roster {
  /** By agent ID: the node of each spawn that has not been answered yet. */
  readonly underWay = new Map<string, string>();
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  candidates(): [Candidate, ...Candidate[]] {
    const {store, peers, describe} = this.#needs;
    const standingOf = (node: string, live: readonly {id: string}[]) => {
      const coming = [...this.underWay].flatMap(([id, to]) => (to === node ? id : []));
      return {agents: new Set([...live.map(({id}) => id), ...coming]).size, isMachine: Boolean(peers.asMachine(node))};
    };
    const self = describe();
    const own = store.all<{id: string}>(`SELECT id FROM agents WHERE ${TAKES_A_PLACE}`);
    const others = peers.all().map((peer) => {
      const {presence, isLive} = peer;
      const live = peers.agentsOf(peer).filter(({state}) => !hasEnded(state) && state !== 'dormant');
      return {...presence, ...standingOf(presence.name, live), isSelf: false, isReachable: isLive};
    });
    others.sort((one, other) => one.name.localeCompare(other.name));
    return [{...self, ...standingOf(self.name, own), isSelf: true, isReachable: true}, ...others];
  }

  members(): Member[] {
    const candidates = this.candidates();
    const verdicts = judge(candidates, {});
    const [first] = choose(verdicts);
    return candidates.map((candidate) => {
      const {name, draining, agents, max_agents, cores, load, free_memory_mb, memory_mb, runtimes, labels} = candidate;
      const {score = 0, reasons = []} = {...verdicts.find((verdict) => verdict.candidate === candidate)};
      const peer = this.#needs.peers.find(name);
      return {
        ...{name, is_self: candidate.isSelf, unreachable_since: peer && !peer.isLive ? peer.heardAt : null},
        standing: reasons.length > 0 ? 'blocked' : first?.node === name ? 'selected' : 'ready',
        ...{reasons, score, draining, agents, max_agents, cores, load, free_memory_mb, memory_mb, runtimes, labels},
        homes: candidate.projects.flatMap((project) => (project.home === name ? project.name : [])),
        version: candidate.version,
        drift: driftOf(candidate, candidates[0]),
      };
    });
  }
}

function driftOf(other: Candidate, self: Candidate): string[] {
  const sections = Object.keys({...self.config, ...other.config}).filter(
    (key) => self.config[key] !== other.config[key],
  );
  const disputed = other.projects.flatMap(({name, home}) => {
    const here = self.projects.find((project) => project.name === name)?.home ?? home;
    return here === home ? [] : `it takes ${home} for the home of ${name}, and this node takes ${here}`;
  });
  return [
    ...(other.version === self.version ? [] : [`it runs Caco ${other.version}`]),
    ...(other.version === self.version && other.build !== self.build ? ['it runs another build of Caco'] : []),
    ...(sections.length > 0 ? [`its config.yaml differs in ${sections.join(', ')}`] : []),
    ...disputed,
  ];
}
