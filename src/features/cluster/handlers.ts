import {execa} from 'execa';
import {Refusal, type Envelope} from '../../../daemon-client/errors.ts';
import type {Cluster, Member} from '../../../daemon-client/records/node.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import {cacoCommand} from '../../platform/installation.ts';
import type {Handlers} from '../feature.ts';
import type {Shared} from './below.ts';
import type {MachineTable} from './compute/machine-table.ts';
import type {Enrolment} from './mesh/enrolment.ts';
import {joinCode, readJoinCode} from './mesh/membership.ts';
import type {Roster} from './placement/roster.ts';
import {THROUGH_HOME} from './projects/homes.ts';

const REPORT_MS = 120_000;

type Needs = Shared & {enrolment: Enrolment; roster: Roster; machines: MachineTable; status: () => Cluster | null};

export function clusterHandlers(needs: Needs): Handlers {
  const {stateFolder, config, store, feed, agents, checkouts, notes, mesh, peers, enrolment, roster, status} = needs;
  const member = (name: string) => roster.members().find((one) => one.name === name) as Member;

  function setDraining(draining: boolean): Member {
    const {node} = config.current;
    if (!mesh.url) {
      throw new Refusal('cluster_invalid_state', 'This machine is in no cluster', {
        guidance: 'To have new agents wait, set `concurrency.max_agents` in config.yaml.',
      });
    }
    if (Boolean(notes.get('draining')) !== draining) {
      store.transaction(() => {
        notes.set('draining', draining);
        feed.append(draining ? 'node.drained' : 'node.resumed', `${node} is ${draining ? '' : 'no longer '}drained`);
      });
      mesh.announce();
      mesh.emit('changed');
    }
    return member(node);
  }

  function refuseIfStranded(): void {
    const stranded = agents.where("state != 'discarded'").filter(({state, checkout_id: id}) => {
      const {remote, files_changed: files, pruned_at: prunedAt} = checkouts.get(id);
      return remote.startsWith(THROUGH_HOME) && (!hasEnded(state) || (files && !prunedAt));
    });
    if (stranded.length === 0) return;
    const names = stranded.slice(0, 5).map(({name}) => name);
    throw new Refusal(
      'cluster_invalid_state',
      `Some work here can land only through the cluster: ${names.join(', ')}`,
      {
        guidance:
          'Land it, move it with `caco agent wip-handoff AGENT --node NODE`, or add --force, which deletes nothing.',
      },
    );
  }

  return {
    async 'cluster.init'(input) {
      const membership = await enrolment.init(input);
      return {...(status() as Cluster), join_command: `caco cluster join ${joinCode(membership)}`};
    },

    async 'cluster.join'({code}) {
      await enrolment.join(readJoinCode(code));
      return status() as Cluster;
    },

    async 'cluster.leave'({force}) {
      if (!force && mesh.url) refuseIfStranded();
      return {was_member: await enrolment.leave()};
    },

    /** The others first hear that the agents here have stopped. */
    async 'fleet.stop'(input, call) {
      const made = () => needs.machines.open().filter(({type}) => type === 'command');
      const abroad = made().map(({agent_id: id}) => id);
      const outcome = await needs.handlers['fleet.stop']?.(input, call);
      await enrolment.goDown();
      const stopped = new Set([...(outcome?.stopped ?? []), ...abroad.filter((id) => agents.get(id).resume_on_up)]);
      const kept = made().map((machine) => needs.machines.record(machine));
      return {stopped: [...stopped], ...(kept.length > 0 && {kept_machines: kept})};
    },

    'cluster.status': status,
    'node.list': () => roster.members(),
    'node.drain': () => setDraining(true),
    'node.resume': () => setDraining(false),

    'node.forget'({node}) {
      const peer = node === config.current.node ? undefined : peers.get(node);
      if (!peer || peer.watch) {
        throw new Refusal('node_invalid_state', `${node} is reachable`, {guidance: 'Run `caco cluster leave` on it.'});
      }
      const record = member(peer.presence.name);
      peers.forget(peer);
      return record;
    },

    async 'node.report'({command}) {
      const [program, launcher] = cacoCommand;
      const options = {cwd: '/', env: {CACOPHONY_DIR: stateFolder}, timeout: REPORT_MS, reject: false};
      const {stdout} = await execa(program, [launcher, ...command.split('.'), '--json'], options);
      const envelope = JSON.parse(stdout) as Envelope;
      if (envelope.ok) return envelope.data;
      throw Refusal.from(envelope.error);
    },
  };
}
