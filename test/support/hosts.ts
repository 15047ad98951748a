import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {HerdrHost} from '../../src/platform/hosts/herdr/herdr-host.ts';
import {until} from './until.ts';

/** Each call gives the host as a newly started daemon has it. */
export function herdrHost(fleet, {socket}, environment = {}) {
  return new HerdrHost(socket, {
    environment: {...fleet.environment, ...environment},
    stagingFolder: join(fleet.folder, 'staged'),
    caco: [process.execPath, fleet.launcher],
  });
}

export function launch(host, run, script, session = `caco-${run}`) {
  return host.launch({session, run, argv: ['/bin/sh', '-c', script], columns: 120, rows: 40});
}

export function untilShown(host, pane, text) {
  const screen = () => host.capture(pane, {history: 0});
  return until(`the pane to show ${text}`, async () => (await screen()).includes(text), screen);
}

/** The runs that have a pane, or what the survey says instead. */
export async function runsOn(host, known = []) {
  const survey = await host.survey(() => known);
  return survey.kind === 'known' ? [...survey.panes.keys()].filter((run) => run !== '-').sort() : survey.kind;
}

export function untilText(file, end) {
  const read = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  return until(
    `${file} to end with ${JSON.stringify(end)}`,
    () => read().endsWith(end) && read(),
    () => JSON.stringify(read()),
  );
}

/** Launches a program that first prints `setUp`, and then records every byte that it is sent. */
export async function launchRecorder(fleet, host, run, setUp = '') {
  const file = join(fleet.folder, `${run}.keys`);
  const pane = await launch(host, run, `stty raw -echo; printf '${setUp}listening'; exec cat >'${file}'`);
  await untilShown(host, pane, 'listening');
  return {pane, upTo: (end) => untilText(file, end)};
}

export async function type(host, pane, text, {bracketed = false} = {}) {
  await host.stage('typed', text);
  await host.paste(pane, 'typed', {bracketed});
}
