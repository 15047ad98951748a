import {EventEmitter} from 'node:events';
import {readdirSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod';
import {oneLine} from '../../../daemon-client/text.ts';
import {lookUp} from '../../platform/files/look-up.ts';
import {parseJson} from '../../platform/files/parse-json.ts';
import {readTail} from '../../platform/files/read-file.ts';
import {redactKeys} from '../../platform/guard/redact-keys.ts';
import {runtimes} from '../../platform/runtimes/index.ts';
import type {Report, Request} from '../../platform/runtimes/runtime.ts';
import type {RunFiles} from './agent-files.ts';
import type {AgentTable} from './agent-table.ts';
import type {ForkRow, ForkTable} from './forks/fork-table.ts';
import {reportWithoutSecrets} from './profiles/secrets.ts';
import type {AgentRow} from './rows.ts';

const MAX_REPORT_BYTES = 2 * 1024 * 1024;
const MAX_UNSENT = 64;
/** A report that seems older than this was not overtaken: the clock was set back. */
const LONGEST_OVERTAKING_MS = 10_000;

const hookReport = z.object({run: z.string(), at: z.iso.datetime(), payload: z.unknown()});
/** Caco's own hook adds this to a tool call that the deny list has refused. */
const deniedCall = z.object({caco_denied: z.string().max(2000)});
type HookReport = z.infer<typeof hookReport>;

interface Events {
  report: [id: string, report: Report];
  /** The CLI has taken a prompt that starts with this text. */
  prompt: [id: string, text: string];
}

/** Takes what hooks say. Listeners run inside the transaction that records it. */
export class Reports extends EventEmitter<Events> {
  /** Each may grant a request in the operator's name, so that no dialog opens. */
  readonly granters: ((agent: AgentRow, request: Request) => boolean)[] = [];
  readonly #agents: AgentTable;
  readonly #forks: ForkTable;

  constructor(agents: AgentTable, forks: ForkTable) {
    super();
    this.#forks = forks;
    this.#agents = agents;
  }

  /** Returns whether the report was a request that is granted. Only a hook that still waits `canAllow`. */
  take(id: string, {run: runId, at, payload}: HookReport, {canAllow}: {canAllow: boolean}): boolean {
    const agents = this.#agents;
    const [agent, run] = [agents.get(id), agents.runOf(id)];
    const denied = deniedCall.safeParse(payload).data?.caco_denied;
    if (denied) agents.tell(agent, 'agent.denied', `was refused: ${oneLine(redactKeys(denied))}`);
    const fork = this.#forks.openOf(id).find((open) => open.id === runId);
    if (fork) return this.#takeFromFork(agent, fork, payload, canAllow);
    if (run.id !== runId || run.phase === 'ended') return false;

    const report = reportWithoutSecrets(runtimes[agent.type], payload);
    const {request, conversation} = report;
    if (Object.keys(report).length === 0) return false;

    return agents.together(() => {
      const isGranted = canAllow && request !== undefined && this.granters.some((grants) => grants(agent, request));
      if (report.prompt !== undefined) this.emit('prompt', id, report.prompt);
      // Hooks run side by side, so a later one may have come first.
      const lateness = Date.parse(run.reported_at ?? at) - Date.parse(at);
      if (lateness > 0 && (lateness < LONGEST_OVERTAKING_MS || !canAllow)) return isGranted;

      agents.updateRun(run, {reported_at: at});
      if (conversation) agents.update(id, {session_id: conversation.id, transcript: conversation.transcript});
      this.emit('report', id, isGranted ? {...report, activity: 'working', request: undefined} : report);
      return isGranted;
    });
  }

  /** A fork's hooks say nothing of what the agent itself is doing. */
  #takeFromFork(agent: AgentRow, fork: ForkRow, payload: unknown, canAllow: boolean): boolean {
    const {request, conversation} = runtimes[fork.type].readReport(payload);
    if (conversation?.transcript && conversation.transcript !== fork.transcript) {
      this.#forks.update(fork.id, {
        session_id: conversation.id,
        transcript: conversation.transcript,
        usage_cursor: null,
      });
    }
    return canAllow && request !== undefined && this.granters.some((grants) => grants(agent, request));
  }

  /** Takes the reports that hooks left behind because no daemon answered. It throws last, if one is unreadable. */
  takeUnsent(id: string, {unsent}: RunFiles): void {
    if (!lookUp(unsent)?.isDirectory()) return;
    const names = readdirSync(unsent).filter((name) => name.endsWith('.json'));
    const texts = names.slice(0, MAX_UNSENT).flatMap((name) => {
      const text = readTail(join(unsent, name), MAX_REPORT_BYTES);
      rmSync(join(unsent, name), {force: true});
      return text ?? [];
    });
    const reports = texts.flatMap((text) => hookReport.safeParse(parseJson(text)).data ?? []);
    reports.sort((one, other) => one.at.localeCompare(other.at));
    for (const report of reports) this.take(id, report, {canAllow: false});
    if (reports.length < texts.length) throw new Error(`A file in ${unsent} was not a report`);
  }
}
