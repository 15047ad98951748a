import {existsSync, mkdirSync} from 'node:fs';
import {dirname} from 'node:path';
import {readTail} from '../../platform/files/read-file.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {MARK_DESCRIPTOR} from '../../platform/process/process-table.ts';
import {shellCommand, shellQuote as quote} from '../../platform/process/shell-quote.ts';
import type {Environment} from '../../platform/runtimes/runtime.ts';
import type {AgentFiles, RunFiles} from './agent-files.ts';

export type Step =
  'enter_checkout' | 'checkout_bootstrap' | 'find_runtime' | 'pre_install' | 'on_start' | 'launch_runtime';

/** What the wrapper has written so far. */
export interface Sentinels {
  wrapperPid: number | undefined;
  step: Step | undefined;
  pid: number | undefined;
  exitCode: number | undefined;
  wasTerminated: boolean;
}

interface Program {
  argv: readonly string[];
  environment: Environment;
  bootstrap: string | undefined;
  /** Where it starts, from the top of the checkout. */
  folder?: string | undefined;
  /** The command that runs the profile's `on_start` hooks. */
  onStart?: readonly string[] | undefined;
  preInstall?: readonly string[] | undefined;
  /** The start of a command line that confines the rest. Whatever could run the checkout's files goes through it. */
  sandbox?: readonly string[] | undefined;
}

/** Writes the scripts of one run, and returns the command for its pane. */
export function writeWrapper(runId: string, agent: AgentFiles, run: RunFiles, program: Program): string[] {
  const exports = Object.entries(program.environment).map(([name, value]) => `export ${name}=${quote(value)}\n`);
  mkdirSync(dirname(agent.bootstrapLog), {recursive: true});
  mkdirSync(agent.result, {recursive: true});
  writeFile(run.variables, exports.join(''));
  const start = [
    // If the folder has been deleted since, the shell says so, and the program starts at the top.
    ...(program.folder ? [`cd ${quote(`./${program.folder}`)}`] : []),
    `echo $$ >${quote(run.ready)}`,
    `exec ${shellCommand([...(program.sandbox ?? []), ...program.argv])}`,
  ];
  writeFile(run.program, `${start.join('\n')}\n`);
  writeFile(agent.wrapper, wrapperScript(agent, run, program));
  return ['/usr/bin/env', '-u', 'TMUX', '-u', 'TMUX_PANE', `CACO_RUN_ID=${runId}`, '/bin/sh', agent.wrapper];
}

export function readSentinels(run: RunFiles): Sentinels {
  const step = readTail(run.step, 64)?.trim() as Step | '' | undefined;
  return {
    wrapperPid: readNumber(run.alive),
    step: step || undefined,
    pid: readNumber(run.ready),
    exitCode: readNumber(run.exit),
    wasTerminated: existsSync(run.terminated),
  };
}

/** A number counts only with its line feed, so a file that is half written reads as none. */
export function readNumber(file: string): number | undefined {
  const text = readTail(file, 32) ?? '';
  return /^\d+\n$/.test(text) ? Number(text) : undefined;
}

/**
 * The program is a child of the wrapper, because tmux would undo a SIGSTOP of its own child and does not always learn
 * an exit code. Ctrl+C reaches the whole pane, so the wrapper outlasts it. A pane closes with its process, so at the
 * end the wrapper waits for the daemon to save what the pane shows, unless the daemon itself has told it to end.
 */
function wrapperScript(agent: AgentFiles, run: RunFiles, program: Program): string {
  const {argv, bootstrap, onStart, preInstall, sandbox = []} = program;
  const name = quote(argv[0] ?? '');
  const bootstrapStep = `
if [ ! -e ${quote(agent.bootstrapped)} ]; then
  step checkout_bootstrap
  ([ -t 0 ] || exec </dev/null; . ${quote(run.variables)} && exec ${shellCommand([...sandbox, '/bin/sh', '-c', bootstrap ?? ''])}) || finish $?
  : >${quote(agent.bootstrapped)}
fi
`;
  const preInstallStep = `
step pre_install
(. ${quote(run.variables)} && exec ${shellCommand(preInstall ?? [])}) </dev/null >>${quote(agent.bootstrapLog)} 2>&1
`;
  const onStartStep = `
step on_start
(. ${quote(run.variables)} && exec ${shellCommand([...sandbox, ...(onStart ?? [])])}) || finish $?
`;
  return `#!/bin/sh
# Caco writes this file for each run of the agent.
log() { printf '%s %s\\n' "$(date -u +%Y-%m-%dT%H:%M:%SZ)" "$*" >>${quote(agent.bootstrapLog)}; }
step() {
  current_step=$1
  echo "$1" >${quote(run.step)}
  log "step $1"
  [ ! -e ${quote(run.ending)} ] || finish 143
}
finish() {
  log "exit $1 in step $current_step"
  [ -e ${quote(run.ready)} ] || (. ${quote(run.variables)}; printf '  PWD=%s\\n  PATH=%s\\n' "$PWD" "$PATH" >>${quote(agent.bootstrapLog)})
  trap '' INT QUIT TSTP
  stty -echo 2>/dev/null
  # Output that goes to a file is read in whole lines.
  [ -t 1 ] || echo
  echo "$1" >${quote(run.exit)}
  trap - TERM
  [ ! -e ${quote(run.terminated)} ] || [ ! -e ${quote(run.ending)} ] || exit "$1"
  exec sleep 2147483647
}
terminated() {
  : >${quote(run.terminated)}
  finish "$1"
}

echo $$ >${quote(run.alive)}
exec ${MARK_DESCRIPTOR}<${quote(run.alive)}
trap : INT QUIT
trap 'terminated $?' TERM

step enter_checkout
cd ${quote(agent.checkout)} || finish $?
${bootstrap ? bootstrapStep : ''}
step find_runtime
(. ${quote(run.variables)} && command -v ${name} >/dev/null) || { echo ${name} 'is not on PATH'; finish 127; }
${preInstall ? preInstallStep : ''}${onStart ? onStartStep : ''}
step launch_runtime
(. ${quote(run.variables)} && exec /bin/sh ${quote(run.program)})
finish $?
`;
}
