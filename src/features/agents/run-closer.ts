import {rmSync} from 'node:fs';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';
import type {Agent} from '../../../daemon-client/records/agent.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import {writeFile, writeJson} from '../../platform/files/write-file.ts';
import {redactKeys} from '../../platform/guard/redact-keys.ts';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import {failpoint} from '../../platform/process/failpoint.ts';
import {ProcessTree} from '../../platform/process/process-tree.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import {TURN} from '../checkouts/kept-checkpoints.ts';
import {agentFiles, runFiles, runMark, type AgentFiles} from './agent-files.ts';
import type {AgentTable} from './agent-table.ts';
import type {Ending} from './endings.ts';
import {keepWork} from './keep-work.ts';
import {runOnComplete} from './profiles/on-complete.ts';
import type {AgentRow, RunRow} from './rows.ts';
import {appendLog, capturePane, HISTORY_LINES, lastLines, paneOf, saveOutput, unlessHostError} from './run-output.ts';
import {readSentinels} from './wrapper.ts';

const LAST_OUTPUT_LINES = 12;
const LAST_OUTPUT_CHARACTERS = 2000;

/** Has the last word on a failure: it may name another cause, or ask for a retry. */
export type FailurePolicy = (agent: AgentRow, ending: Ending) => Ending;

interface Needs {
  failurePolicies: readonly FailurePolicy[];
  /** For a driven agent they take the others' place, and are asked about every ending of a turn. */
  turnPolicies: readonly FailurePolicy[];
  stateFolder: string;
  config: LiveConfig;
  agents: AgentTable;
  checkouts: Checkouts;
  hosts: Hosts;
  describe: (id: string) => Agent;
}

/**
 * Ends an agent's run: no process is left, its output and work are saved, and only then does its state change.
 * Every step can be repeated, so a daemon that is killed on the way loses nothing.
 */
export async function closeRun(id: string, proposed: Ending, needs: Needs): Promise<void> {
  const {agents} = needs;
  const agent = agents.get(id);
  const run = agents.runOf(id);
  const files = agentFiles(needs.stateFolder, agent);
  const wasLive = run.phase !== 'ended';

  const output = wasLive ? ((await clearPane(agent, run, files, needs)) ?? proposed.output) : undefined;
  const order = proposed.state === 'discarded' ? 'discard' : 'stop';
  failpoint(`${order}.signalled`);
  let ending = proposed;
  const ofFailure = ending.state === 'failed' ? needs.failurePolicies : [];
  for (const policy of agent.driver && wasLive ? needs.turnPolicies : ofFailure) ending = policy(agent, ending);
  const isInvoluntary = ['failed', 'retrying', 'dormant'].includes(ending.state);
  const endsTurn = agent.driver !== null && ending.state === 'dormant';
  await keepWork(needs, agent, endsTurn ? TURN : ending.state, {automatic: isInvoluntary});
  failpoint(`${order}.kept`);

  const {exitCode = null} = readSentinels(runFiles(files, run));
  const endedAt = new Date().toISOString();
  if (wasLive || ending.state === 'completed') {
    saveOrWarn(agents, id, () => writeResult(files, needs.describe(id), {...ending, exitCode, endedAt}));
  }
  if (ending.state === 'completed' && agent.state !== 'completed') await runOnComplete(id, needs);

  agents.together(() => {
    if (wasLive) agents.updateRun(run, {phase: 'ended', exit_code: exitCode, ended_at: endedAt});
    const keepsIntent = outlives(agents.get(id).intent, ending);
    const comesBack = ending.state === 'retrying' || ending.state === 'dormant' || agents.get(id).resume_on_up === 1;
    const diagnosis = diagnosisAfter(ending);
    const lastShown = lastLines(output ?? '', LAST_OUTPUT_LINES);
    const lastOutput = (diagnosis === 'auth_failed' ? redactKeys(lastShown) : lastShown)
      .slice(-LAST_OUTPUT_CHARACTERS)
      .replace(/^\n+/, '');
    agents.changeState(id, ending.state, ending.reason, {
      activity: 'unknown',
      question: null,
      diagnosis,
      diagnosis_since: endedAt,
      concern: null,
      retry_at: ending.retryAt ?? null,
      ...(!comesBack && {recovery: null}),
      ...(!keepsIntent && {intent: null}),
      ...(wasLive && {failure_cause: ending.cause ?? null, last_output: (ending.cause && lastOutput) || null}),
    });
    ending.whenRecorded?.();
  });
}

/** An order that came meanwhile is still to be done, unless this ending is as good. */
function outlives(intent: AgentRow['intent'], {state}: Ending): boolean {
  if (intent === 'discard') return state !== 'discarded';
  if (intent === 'complete') return state !== 'completed' && state !== 'discarded';
  return intent === 'stop' && (state === 'retrying' || state === 'dormant');
}

function diagnosisAfter({cause}: Ending): AgentRow['diagnosis'] {
  if (cause === 'provider_credentials_invalid' || cause === 'provider_model_unavailable') return 'auth_failed';
  return cause ? 'child_exited' : 'healthy';
}

/** Resolves to what the pane showed. */
async function clearPane(agent: AgentRow, run: RunRow, files: AgentFiles, {agents, config, hosts}: Needs) {
  const ownFiles = runFiles(files, run);
  const look = () => capturePane(hosts, run, {history: HISTORY_LINES});
  // A full-screen program takes its screen with it when it exits.
  const before = await look();

  // A program that the wrapper started just after the signal would miss it, and sit out the whole grace.
  if (paneOf(run)) saveOrWarn(agents, agent.id, () => writeFile(ownFiles.ending, ''));
  const tree = new ProcessTree(runMark(run, ownFiles));
  const graceMs = config.current.agents.stop_grace_secs * 1000;
  // The wrapper goes last, since it holds the pane open.
  refuseSurvivors(agent, await tree.end(graceMs, readSentinels(ownFiles).wrapperPid));

  const after = await look();
  const output = (after?.length ?? 0) >= (before?.length ?? 0) ? after : before;
  if (output !== undefined) saveOrWarn(agents, agent.id, () => saveOutput(files, run, output));
  const pane = paneOf(run);
  if (pane) await hosts.of(pane).close(pane).catch(unlessHostError);
  refuseSurvivors(agent, await tree.end(graceMs));
  rmSync(ownFiles.variables, {force: true});
  return output;
}

export function refuseSurvivors({name}: AgentRow, survivors: readonly {pid: number}[]): void {
  if (survivors.length === 0) return;
  const pids = survivors.map(({pid}) => pid).join(' ');
  throw new Refusal('agent_stop_failed', `Some processes of ${name} would not end: ${pids}`, {
    guidance: 'They may belong to another user. End them yourself, then stop the agent again.',
  });
}

/** Neither a full disk nor what an agent has put in `result/` may keep its run from ending. */
function saveOrWarn(agents: AgentTable, id: string, save: () => void): void {
  try {
    save();
  } catch (error) {
    agents.warn(id, `One of its files could not be written: ${messageOf(error)}`);
  }
}

function writeResult(files: AgentFiles, agent: Agent, end: Ending & {exitCode: number | null; endedAt: string}) {
  const {state, reason, cause, exitCode, endedAt} = end;
  const {profile, branch, base, changes, landing} = agent;
  writeJson(files.status, {
    ...{state, reason, exit_code: exitCode, failure_cause: cause ?? null, ended_at: endedAt},
    ...{profile, branch, base, changes, reintegration: landing},
  });
  if (cause) appendLog(files.errors, `${cause}: ${reason}`);
}
