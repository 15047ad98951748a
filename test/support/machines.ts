import {existsSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {configureNode, joinedFleets} from './cluster.ts';
import {until} from './until.ts';

/** A machine here is a state folder with a daemon of its own, which `destroy` deletes. */
const ITS_STATE = 'export CACOPHONY_DIR="$HOME/machines/$CACO_MACHINE"';
export const CREATE = `${ITS_STATE}; mkdir -p "$CACOPHONY_DIR"; echo "$CACO_MACHINE" >>"$HOME/created"
  printf 'node: %s\\nagents: {stop_grace_secs: 0}\\n' "$CACO_MACHINE" >"$CACOPHONY_DIR/config.yaml"
  SET_ON=machine caco cluster join "$CACO_JOIN_CODE"`;
export const DESTROY = `${ITS_STATE}; echo "$CACO_MACHINE" >>"$HOME/destroyed"
  if [ -e "$CACOPHONY_DIR" ]; then caco down; rm -rf "$CACOPHONY_DIR"; fi`;

export function configureCloud(fleet, provider = {}, settings = {}) {
  const providers = {cloud: {create: CREATE, destroy: DESTROY, ...provider}};
  configureNode(fleet, {...settings, agents: {transient_compute: {default: 'cloud', providers}}});
}

/** A cluster whose first node has the provider `cloud`. */
export async function fleetsWithCloud(newFleet, names, provider = {}, settings = {}) {
  const fleets = await joinedFleets(newFleet, names);
  const [maker] = fleets;
  configureCloud(maker, provider, settings);
  maker.lastCleanUps.push(async () => {
    for (const name of machinesOf(maker)) await maker.json(['down'], onMachine(maker, name));
  });
  return fleets;
}

export function machinesOf(fleet) {
  const folder = join(fleet.home, 'machines');
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** Options with which a command runs on a machine. */
export function onMachine(fleet, name) {
  return {cwd: fleet.home, env: {CACOPHONY_DIR: join(fleet.home, 'machines', name)}};
}

export function untilMachine(fleet, check) {
  const list = () => fleet.client.call('compute.list', {all: true});
  const find = async () => (await list()).find(check);
  return until('a machine to be so', find, async () => JSON.stringify(await list(), null, 1));
}

/** Resolves to the agent's record, once its machine is gone. */
export function untilHome(fleet, agent) {
  return fleet.untilAgent(agent, ({node, compute}) => node === fleet.node && compute?.phase === 'gone');
}
