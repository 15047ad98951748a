import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {until} from './until.ts';

/** Declares the fleet's own project with these settings, and has failed turns tried again at once. JSON is YAML too. */
export function configureBoard(fleet, settings, more = {}) {
  const agents = {stop_grace_secs: 0, restart: {stagger_secs: 0}};
  fleet.configure(JSON.stringify({agents, ...more, projects: [{name: 'lighthouse', ...settings}]}));
}

/** Runs an operation on the fleet's own project, through the daemon that is running. */
export function onBoard(fleet, name, input = {}) {
  return fleet.client.call(name, {project: 'lighthouse', ...input});
}

export function createBead(fleet, title, flags = []) {
  return fleet.json(['bd', 'create', '--title', title, ...flags]);
}

/** Waits until a bead is in this queue, or passes this check, and resolves to it with its history. */
export function untilBead(fleet, {id}, wanted) {
  const check = typeof wanted === 'string' ? ({queue}) => queue === wanted : wanted;
  const look = () => onBoard(fleet, 'bd.show', {bead: id}).catch(() => undefined);
  const evidence = async () => JSON.stringify([await look(), await fleet.client.call('driven-log', {})], null, 2);
  return until(`${id} to be ${wanted}`, () => look().then((bead) => bead && check(bead) && bead), evidence);
}

/** Waits until a role's turns have exactly these statuses, and resolves to them. */
export function untilTurns(fleet, role, statuses) {
  const look = () => onBoard(fleet, 'role.turns', {role});
  const fits = (turns) => turns.map(({status}) => status).join() === statuses.join() && turns;
  return until(
    `${role} to have had the turns ${statuses}`,
    () => look().then(fits),
    async () => JSON.stringify(await look(), null, 2),
  );
}

/** The lines that scripts have added to a file in the fleet's home. */
export function linesOf(fleet, name) {
  const file = join(fleet.home, name);
  // The shell makes the file before the command writes to it.
  const text = existsSync(file) ? readFileSync(file, 'utf8').trimEnd() : '';
  return text ? text.split('\n') : [];
}

/** Shell text that waits until `open` has been called with this name. */
export const waitFor = (name) => `until [ -e "$HOME/${name}" ]; do sleep 0.05; done`;
export const open = (fleet, name) => fleet.write(join(fleet.home, name), '');
