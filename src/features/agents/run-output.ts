import {readTail} from '../../platform/files/read-file.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {redactSecrets} from '../../platform/guard/redact.ts';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import {HostError, type PaneHandle} from '../../platform/hosts/terminal-host.ts';
import type {AgentFiles} from './agent-files.ts';
import {hasPane, type RunRow} from './rows.ts';

export const MAX_LOG_BYTES = 8 * 1024 * 1024;
export const HISTORY_LINES = 10_000;

export function paneOf(run: RunRow): PaneHandle | undefined {
  return hasPane(run) && run.pane ? (JSON.parse(run.pane) as PaneHandle) : undefined;
}

/** Nothing, if the pane has gone or its host does not answer. */
export async function capturePane(hosts: Hosts, run: RunRow, options: {history: number; color?: boolean}) {
  const pane = paneOf(run);
  return (
    pane &&
    hosts
      .of(pane)
      .capture(pane, options)
      .then((text) => text && redactSecrets(text), unlessHostError)
  );
}

export function unlessHostError(error: unknown): undefined {
  if (error instanceof HostError) return undefined;
  throw error;
}

/** What the agent's earlier runs showed. */
export function savedOutput(files: AgentFiles): string {
  return readTail(files.output, MAX_LOG_BYTES) ?? '';
}

export function saveOutput(files: AgentFiles, run: RunRow, text: string): void {
  writeFile(files.output, joinRuns(savedOutput(files), run, text));
}

/** Adds a run's text below the earlier ones. It replaces that run's own text, if a killed daemon had saved it. */
export function joinRuns(saved: string, run: RunRow, text: string): string {
  const divider = `── run ${run.number}, ${run.requested_at} ──\n`;
  const earlier = run.number === 1 ? '' : saved.split(divider)[0];
  return `${earlier ? earlier + divider : ''}${text}\n`;
}

export function bootstrapLog(files: AgentFiles): string {
  return readTail(files.bootstrapLog, MAX_LOG_BYTES) ?? '';
}

/** Adds a line in the wrapper's own format. */
export function appendLog(file: string, line: string): void {
  const time = new Date().toISOString().replace(/\.\d+/, '');
  writeFile(file, `${readTail(file, MAX_LOG_BYTES) ?? ''}${time} ${line}\n`);
}

export function lastLines(text: string, count: number): string {
  return text.trimEnd().split('\n').slice(-count).join('\n');
}
