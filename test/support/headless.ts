import {resolve} from 'node:path';

/** Puts a `pi` on the PATH that speaks the real one's RPC mode. `pi-stand-in.js` lists the orders that it takes. */
export function installPiStandIn(fleet, before = '') {
  fleet.installScript('pi', `${before}\nexec node ${resolve('test/support/pi-stand-in.js')} "$@"`);
  return fleet;
}

export function spawnHeadless(fleet, type, name, goal = 'Keep watch', flags = []) {
  return fleet.json(['agent', 'new', '--type', type, '--name', name, '--goal', goal, ...flags]);
}

/** Spawns an on-demand agent, and resolves to it when its first turn is over and its process has gone. */
export async function dormantAgent(fleet, name, {type = 'pi-on-demand', flags = []} = {}) {
  await spawnHeadless(fleet, type, name, 'Keep watch', flags);
  return fleet.untilAgent(name, 'dormant');
}
