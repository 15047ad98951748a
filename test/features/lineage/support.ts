import {lstatSync, readdirSync, readFileSync, readlinkSync} from 'node:fs';
import {join} from 'node:path';
import {until} from '../../support/until.ts';

/** Every file of a working tree, with its content and mode, and where each link leads. */
export function filesIn(folder, {except = /^\.git$/} = {}, below = '') {
  const entries = readdirSync(join(folder, below))
    .filter((name) => !except.test(join(below, name)))
    .flatMap((name) => {
      const [path, file] = [join(below, name), join(folder, below, name)];
      const found = lstatSync(file);
      if (found.isDirectory()) return Object.entries(filesIn(folder, {except}, path));
      if (found.isSymbolicLink()) return [[path, `link to ${readlinkSync(file)}`]];
      return [[path, `${found.mode & 0o100 ? 'program' : 'file'} ${readFileSync(file, 'latin1')}`]];
    });
  return Object.fromEntries(entries);
}

/** The files, the commit and what is uncommitted. */
export function workOf(fleet, {checkout}) {
  const git = (...args) => fleet.git(args, checkout);
  return {files: filesIn(checkout), head: git('rev-parse', 'HEAD'), status: git('status', '--porcelain')};
}

export function rewind(fleet, agent, point, ...flags) {
  return fleet.json(['decision-point', 'rewind', '--agent-id', agent.id, '--decision-point-id', point, ...flags]);
}

/** Has a command agent report a turn, in which `work` is done. */
export async function playTurn(fleet, agent, number, work) {
  await fleet.client.call('agent.status.set', {agent: agent.id, text: 'At it', activity: 'working'});
  work();
  await fleet.client.call('agent.status.set', {agent: agent.id, text: 'Done', activity: 'idle'});
  await untilTurn(fleet, agent, number);
}

export function untilTurn(fleet, agent, number) {
  const turns = () => fleet.client.call('agent.checkpoints', {agent: agent.id});
  const warnings = async () => (await fleet.agent(agent.id)).warnings.join('\n');
  return until(`turn ${number} to be kept`, async () => (await turns()).some(({turn}) => turn === number), warnings);
}

/** Has a lookalike take one more turn, which ends with its files as they are now. */
export async function takeTurn(fleet, agent, number, body) {
  await fleet.client.call('msg.send', {agent: agent.id, body});
  await untilTurn(fleet, agent, number);
}
