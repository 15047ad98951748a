import {execFileSync} from 'node:child_process';
import {once} from 'node:events';
import {createReadStream} from 'node:fs';
import {join} from 'node:path';
import {configureBoard, onBoard, untilBead} from '../support/board.ts';
import {until} from '../support/until.ts';
import {median} from './measure.ts';

const TURNS = 21;
const QUEUES = ['inbox', 'dev', 'test', 'review'];

/**
 * From the time that the store gives the event, until the first command of the turn's own program has run: for a
 * message, for a bead that has its checkout, and for one that first needs a clone.
 */
export async function turnDelays(fleet) {
  const bell = join(fleet.folder, 'bell');
  execFileSync('mkfifo', [bell]);
  const command = `echo >${bell}; [ -z "$CACO_BEAD" ] || caco bd move $CACO_BEAD shelf`;
  const roles = {developer: {queues: ['dev'], command}};
  configureBoard(fleet, {board: {queues: {shelf: {}}}, roles, turns: {max_per_bead: 1000}});
  await fleet.json(['role', 'list']);

  async function timeOf(event) {
    const rung = once(createReadStream(bell), 'data').then(() => Date.now());
    const outcome = await event();
    const delay = (await rung) - Date.parse(outcome.updated_at ?? outcome.created_at);
    const isAtRest = async () => (await fleet.client.call('agent.list', {})).every(({state}) => state === 'dormant');
    await until('the turn to end', isAtRest);
    return {delay, outcome};
  }
  async function sample(event) {
    await timeOf(event);
    const delays = [];
    for (let turn = 0; turn < TURNS; turn += 1) delays.push((await timeOf(event)).delay);
    return {median: median(delays), slowest: Math.max(...delays)};
  }

  const create = () => onBoard(fleet, 'bd.create', {title: 'Timed', queue: 'dev'});
  const {outcome: bead} = await timeOf(create);
  await untilBead(fleet, bead, 'shelf');
  return {
    byMessage: await sample(() => onBoard(fleet, 'role.send', {role: 'developer', body: 'Hello'})),
    byMove: await sample(() => onBoard(fleet, 'bd.move', {bead: bead.id, queue: 'dev'})),
    withClone: await sample(create),
  };
}

/** Spreads beads over four queues. Of each four in a queue, one is closed and one is blocked. */
export async function fillBoard(fleet, size) {
  configureBoard(fleet, {board: {queues: Object.fromEntries(QUEUES.map((name) => [name, {}]))}});
  for (const queue of QUEUES) {
    const beads = Array.from({length: size / QUEUES.length}, (_, n) => ({
      ...{id: `${queue}-${n}`, title: `Bead ${n} of ${queue}`, description: 'Words. '.repeat(30), priority: n % 5},
      status: n % 4 === 0 ? 'closed' : 'open',
      dependencies:
        n % 4 === 2 ? [{issue_id: `${queue}-${n}`, depends_on_id: `${queue}-${n - 1}`, type: 'blocks'}] : [],
    }));
    const file = fleet.write(join(fleet.folder, 'beads.jsonl'), beads.map((bead) => JSON.stringify(bead)).join('\n'));
    await fleet.json(['bd', 'import', file, '--queue', queue]);
  }
}

/** Of the daemon's answer alone, since the start of the command would hide it. */
export async function timeOfReady(fleet) {
  const start = performance.now();
  const {length} = await onBoard(fleet, 'bd.ready');
  if (length !== 50) throw new Error(`bd ready gave ${length} beads`);
  return performance.now() - start;
}
