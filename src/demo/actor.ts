import {spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {createInterface} from 'node:readline/promises';
import {setTimeout as delay} from 'node:timers/promises';
import {styleText} from 'node:util';
import {DaemonClient} from '../../daemon-client/client.ts';
import {stateFolder} from '../../daemon-client/locations.ts';
import {nodeTransport} from '../../daemon-client/node-transport.ts';
import {printable} from '../../daemon-client/text.ts';
import {delegatedScenes, orchestratorScene} from './delegation-scene.ts';
import {GIT_ENVIRONMENT} from './sample-repository.ts';
import {stepsFor} from './requests.ts';
import {scenes, type Deed, type Scene, type Step} from './scenes.ts';
import {stepsOfTurn} from './team.ts';

const IMPROVISED_PACE_MS = 400;
const TURN_PACE_MS = 700;
const REST_OF_MESSAGE_MS = 300;

/** A scripted agent: it plays the scene for its goal in its checkout, and then takes requests. */
export async function act(): Promise<void> {
  const {CACO_GOAL: goal, CACO_RESULT_DIR: resultFolder, CACO_ROLE: role} = process.env;
  if (role) return takeTurn(role);
  if (goal === undefined || !resultFolder) throw new Error('Only `caco demo` starts a scripted agent');
  console.log(styleText('dim', 'A scripted agent of the Caco demo. No model is involved.\n'));
  const scene = sceneFor(goal);
  console.log(`${styleText('bold', '>')} ${printable(scene.goal)}`);

  // A resumed agent goes on where it was stopped.
  const progress = resultFile('steps-done');
  const {steps, paceMs} = scene;
  const done = existsSync(progress) ? Number(readFileSync(progress, 'utf8')) : 0;
  await play(steps.slice(done), paceMs, (amount) => writeFileSync(progress, String(done + amount)));
  // A worker's command has finished when it exits.
  if (process.env.CACO_CHILD === 'agi') return;

  for (;;) {
    console.log(`\n${styleText('green', '●')} Done. Type another request if you like.`);
    await report('idle');
    await play(stepsFor(await readLine('> ')), IMPROVISED_PACE_MS);
  }
}

function sceneFor(goal: string): Omit<Scene, 'name'> {
  const scene = process.env.CACO_CHILD
    ? delegatedScenes.find((one) => goal.includes(one.goal))
    : [...scenes, orchestratorScene].find((one) => one.goal === goal);
  return scene ?? {goal, steps: stepsFor(goal), paceMs: IMPROVISED_PACE_MS};
}

const resultFile = (name: string) => join(process.env.CACO_RESULT_DIR ?? '', name);

async function takeTurn(role: string): Promise<void> {
  const {CACO_BEAD: id} = process.env;
  for (const step of stepsOfTurn(role, id ? await client().call('bd.show', {bead: id}) : undefined)) {
    await delay(TURN_PACE_MS);
    perform(step);
  }
}

async function play(steps: readonly Step[], paceMs: number, onProgress?: (amount: number) => void): Promise<void> {
  await report('working');
  for (const [index, step] of steps.entries()) {
    if (index > 0) await delay(paceMs);
    if ('crash' in step) {
      onProgress?.(index + 1);
      crash(step.crash);
    }
    if ('hang' in step) await hang(step.hang);
    else if ('hear' in step) await hear(step.hear);
    else if (!('ask' in step)) perform(step);
    else if (!(await ask(step.ask))) return;
    onProgress?.(index + 1);
  }
}

function perform(step: Deed): void {
  const announce = (verb: string, what: string) =>
    console.log(`\n${styleText('blue', '●')} ${styleText('bold', verb)} ${what}`);
  const show = (color: 'red' | 'green', sign: string, text: string) =>
    console.log(styleText(color, printable(text).trimEnd().replace(/^/gm, `  ${sign} `)));

  if ('say' in step) console.log(`\n● ${step.say}`);
  else if ('run' in step) {
    announce('Run', step.run);
    const env = {...process.env, ...GIT_ENVIRONMENT};
    const {stdout, stderr} = spawnSync('/bin/sh', ['-c', step.run], {env, encoding: 'utf8'});
    console.log((stdout + stderr).trimEnd().replace(/^/gm, '  '));
  } else if ('keepBoth' in step) {
    const {stdout} = spawnSync('git', ['diff', '--name-only', '-z', '--diff-filter=U'], {encoding: 'utf8'});
    for (const file of stdout.split('\0').filter(Boolean)) {
      announce('Resolve', printable(file));
      writeFileSync(file, readFileSync(file, 'utf8').replace(/^([<>]{7} .*|={7})\n/gm, ''));
    }
  } else if ('report' in step) {
    announce('Report', 'result.md');
    writeFileSync(resultFile('result.md'), step.report);
    show('green', '+', step.report);
  } else if ('append' in step) {
    announce('Write', step.append);
    mkdirSync(dirname(step.append), {recursive: true});
    appendFileSync(step.append, step.text);
    show('green', '+', step.text);
  } else {
    announce('Edit', step.edit);
    writeFileSync(
      step.edit,
      readFileSync(step.edit, 'utf8').replace(step.from, () => step.to),
    );
    show('red', '-', step.from);
    show('green', '+', step.to);
  }
}

async function ask(question: string): Promise<boolean> {
  await report('asking', question);
  const answer = await readLine(`${styleText('yellow', '?')} ${question} [Y/n] `);
  await report('working');
  return !/^n/i.test(answer.trim());
}

/** Messages come in any order, so all are kept. */
async function hear(wanted: RegExp): Promise<void> {
  const heard = resultFile('heard');
  while (!existsSync(heard) || !wanted.test(readFileSync(heard, 'utf8'))) {
    await report('idle');
    appendFileSync(heard, `${await readLine('> ')}\n`);
    await report('working');
  }
}

async function hang(text: string): Promise<void> {
  console.log(`\n${styleText('dim', text)}`);
  await readLine('');
}

function crash(text: string): never {
  console.log(`\n${styleText('red', text)}`);
  process.exit(1);
}

/** The lines of a message arrive together, and are read as one. */
async function readLine(prompt: string): Promise<string> {
  console.log();
  const terminal = createInterface({input: process.stdin, output: process.stdout});
  const quit = () => process.exit(0);
  terminal.on('close', quit);
  const lines: string[] = [];
  terminal.on('line', (line) => lines.push(line)).setPrompt(prompt);
  terminal.prompt();
  await once(terminal, 'line');
  await delay(REST_OF_MESSAGE_MS);
  terminal.off('close', quit).close();
  return lines.join('\n');
}

/** What `caco agent status set --activity` does. */
async function report(activity: 'working' | 'idle' | 'asking', text = ''): Promise<void> {
  const {CACO_AGENT_ID: agent = ''} = process.env;
  // Agents outlive the daemon.
  await client()
    .call('agent.status.set', {agent, activity, text})
    .catch(() => undefined);
}

function client(): DaemonClient {
  return new DaemonClient({stateFolder: stateFolder(), transport: nodeTransport, token: process.env.CACO_TOKEN});
}
