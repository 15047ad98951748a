import {loadText, memoryText, placesText, remarksOn} from '../../../daemon-client/node-text.ts';
import type {Cluster, Member} from '../../../daemon-client/records/node.ts';
import type {Printers} from './result.ts';
import {facts, table} from './table.ts';

export const clusterPrinters: Printers = {
  'cluster.init': ({url, join_command: command}) =>
    [
      `The broker listens at ${url}. To join, run this on each other machine:`,
      command,
      'Keep it secret: whoever has it can run commands on every node.',
      ...(url.startsWith('nats:')
        ? ['It serves only this machine. For others, leave, and add `--listen ADDRESS`.']
        : []),
    ].join('\n\n'),
  'cluster.join': status,
  'cluster.status': (cluster) =>
    cluster ? status(cluster) : 'This machine is on its own. `caco cluster init` starts a cluster.',
  'cluster.leave': ({was_member: wasMember}) =>
    wasMember ? 'This machine has left the cluster.' : 'It was in no cluster.',
  'node.list': nodeTable,
  'node.drain': ({name}) =>
    `${name} gets no more agents, unless it is named. \`caco node resume ${name}\` undoes that.`,
  'node.resume': ({name}) => `${name} gets agents again.`,
  'node.forget': ({name}) => `${name} and its agents are no longer listed here.`,
};

function status({url, runs_broker: runsBroker, connected, broker_version: version, problem, nodes}: Cluster): string {
  const broker = [url, version && `nats-server ${version}`, runsBroker && 'run by this node']
    .filter(Boolean)
    .join(', ');
  return `${facts({broker, connected: connected ? 'yes' : 'no', problem})}\n\n${nodeTable(nodes)}`;
}

function nodeTable(nodes: readonly Member[]): string {
  const rows = nodes.map((node) => [
    node.is_self ? `${node.name} (this)` : node.name,
    ...[node.standing, String(node.score), placesText(node), loadText(node), memoryText(node)],
    ...[node.labels.join(), node.homes.join(), remarksOn(node, Date.now()).join('; ')],
  ]);
  return table([
    ['NODE', 'STANDING', 'SCORE', 'AGENTS', 'LOAD', 'FREE MEMORY', 'LABELS', 'HOME OF', 'REMARKS'],
    ...rows,
  ]);
}
