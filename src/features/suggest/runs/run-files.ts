import {rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {writeFile} from '../../../platform/files/write-file.ts';
import {MARK_DESCRIPTOR, type RunMark} from '../../../platform/process/process-table.ts';
import {shellQuote as quote} from '../../../platform/process/shell-quote.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import type {RunRow} from '../rows.ts';

export type RunFiles = ReturnType<typeof runFiles>;

export function setFolder(stateFolder: string, setId: string): string {
  return join(stateFolder, 'suggest', setId);
}

export function runFiles(stateFolder: string, run: RunRow) {
  const folder = join(setFolder(stateFolder, run.set_id), 'runs', run.item_id, String(run.number));
  return {
    folder,
    log: join(folder, 'output.log'),
    command: join(folder, 'command.sh'),
    wrapper: join(folder, 'wrapper.sh'),
    /** It holds the operator's keys, so it goes as soon as it has been read. */
    variables: join(folder, 'variables.sh'),
    /** Whoever makes it decides whether the command runs. A wrapper puts its pid there. */
    started: join(folder, 'started'),
    exit: join(folder, 'exit'),
  };
}

export function sessionOf({item_id: itemId}: RunRow): string {
  return `caco-suggest-${itemId}`;
}

export function markOf({id}: RunRow, files: RunFiles): RunMark {
  return {variable: `CACO_RUN_ID=${id}`, file: files.started};
}

export function paneCommand(run: RunRow, files: RunFiles): string[] {
  return ['/usr/bin/env', markOf(run, files).variable, '/bin/sh', files.wrapper];
}

interface Program {
  command: string;
  shell: string;
  cwd: string;
  environment: Environment;
}

/** Flushed, since the claim that follows outlasts a power cut. */
export function writeRunFiles(files: RunFiles, program: Program): void {
  const exports = Object.entries(program.environment).map(([name, value]) => `export ${name}=${quote(value)}\n`);
  rmSync(files.folder, {recursive: true, force: true});
  writeFile(files.variables, exports.join(''), {flush: true});
  writeFile(files.command, `${program.command}\n`, {flush: true});
  writeFile(files.wrapper, wrapperScript(files, program), {flush: true});
}

/** Makes sure that the command never starts. False if it is too late. */
export function forestall(files: RunFiles): boolean {
  try {
    writeFileSync(files.started, '', {flag: 'wx'});
    return true;
  } catch (error) {
    const {code} = error as NodeJS.ErrnoException;
    if (code !== 'EEXIST' && code !== 'ENOENT') throw error;
    return code === 'ENOENT';
  }
}

/** Ctrl+C reaches the whole pane, so the wrapper outlasts it. At the end it holds the pane until its text is saved. */
function wrapperScript(files: RunFiles, {shell, cwd}: Program): string {
  return `#!/bin/sh
# Caco writes this file for each run of a suggestion.
(set -C; echo $$ >${quote(files.started)}) 2>/dev/null || exit
exec ${MARK_DESCRIPTOR}<${quote(files.started)}
trap : INT QUIT TSTP
(
  unset TMUX TMUX_PANE
  . ${quote(files.variables)}
  : >${quote(files.variables)}
  cd ${quote(cwd)} && exec ${quote(shell)} ${quote(files.command)}
)
code=$?
trap '' INT QUIT TSTP
stty -echo 2>/dev/null
echo $code >${quote(files.exit)}
exec sleep 2147483647
`;
}
