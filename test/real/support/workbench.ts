import {execFileSync} from 'node:child_process';
import {mkdtempSync} from 'node:fs';
import {basename, join} from 'node:path';
import type {
  Activity,
  Conversation,
  Launch,
  LaunchPlan,
  Report,
  Runtime,
} from '../../../src/platform/runtimes/runtime.ts';
import {mcpCommand, prepareHome, type Home} from './home.ts';
import {openPane, type Pane} from './pane.ts';
import {startReportSink} from './report-sink.ts';
import {startScriptedModel, type ScriptedModel} from './scripted-model.ts';
import {until} from '../../support/until.ts';

export interface RunningCli {
  plan: LaunchPlan;
  pane: Pane;
  runFolder: string;
  reports(): Report[];
  /** Waits for a report that has this field, and gives the field of the first. */
  reported<Field extends keyof Report>(field: Field): Promise<NonNullable<Report[Field]>>;
  /** The activities reported so far, without repeats in a row. */
  activities(): Activity[];
  /** Waits until the latest report of an activity says this one. */
  becomes(activity: Activity): Promise<Report>;
  /** The conversation as last reported. */
  conversation(): Conversation;
}

/** A scripted model, a fresh home and a checkout, in which a runtime's plans are carried out without a daemon. */
export interface Workbench {
  model: ScriptedModel;
  home: Home;
  checkout: string;
  git(...args: string[]): string;
  /** From now on, the stand-in for the daemon allows every request with this subject. */
  alwaysAllow(subject: string): void;
  /** Starts the CLI as the runtime plans it, in place of the one that was running. */
  launch(choices: Partial<Launch>, columns?: number): Promise<RunningCli>;
  quit(): Promise<void>;
  remove(): Promise<void>;
}

export async function prepareWorkbench(runtime: Runtime): Promise<Workbench> {
  const [model, sink] = await Promise.all([startScriptedModel(), startReportSink()]);
  const home = prepareHome(model);
  const checkout = join(home.path, 'check out.1');
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', checkout, ...args], {env: home.environment, encoding: 'utf8'});
  execFileSync('git', ['init', '--quiet', checkout], {env: home.environment});
  git('commit', '--quiet', '--allow-empty', '--message=Start');

  let pane: Pane | undefined;
  async function quit(): Promise<void> {
    await pane?.close();
    pane = undefined;
  }

  async function launch(choices: Partial<Launch>, columns?: number): Promise<RunningCli> {
    await quit();
    const runFolder = mkdtempSync(join(home.path, 'run-'));
    const run = basename(runFolder);
    const environment = {...home.environment, ...sink.environment(run, runFolder), ...choices.environment};
    const {hookCommand, piExtension} = sink;
    const usual = {prompt: '', instructions: '', permissions: 'default', trusted: true, args: []} as const;
    const request = {...usual, checkout, runFolder, hookCommand, mcpCommand, piExtension, ...choices, environment};
    const plan = await runtime.plan(request);
    pane = openPane({
      argv: plan.argv,
      folder: request.checkout,
      environment: {...environment, ...plan.environment},
      columns,
    });
    return watch(plan, pane, runFolder, () => sink.payloads(run).map((payload) => runtime.readReport(payload)));
  }

  async function remove(): Promise<void> {
    await quit();
    await Promise.all([model.stop(), sink.stop()]);
    home.remove();
  }

  const alwaysAllow = (subject: string) =>
    sink.allow((payload) => runtime.readReport(payload).request?.subject === subject);

  return {model, home, checkout, git, alwaysAllow, launch, quit, remove};
}

function watch(plan: LaunchPlan, pane: Pane, runFolder: string, reports: () => Report[]): RunningCli {
  const latest = () => reports().findLast((report) => report.activity);
  const evidence = () => `${JSON.stringify(reports())}\n${pane.screen()}`;
  return {
    plan,
    pane,
    runFolder,
    reports,
    reported: (field) =>
      until(`a report with ${field}`, () => reports().find((report) => report[field])?.[field], evidence),
    activities: () =>
      reports()
        .flatMap(({activity}) => activity ?? [])
        .filter((activity, index, all) => activity !== all[index - 1]),
    becomes: (activity) => until(activity, () => latest()?.activity === activity && latest(), evidence),
    conversation() {
      const conversation = reports().findLast((report) => report.conversation)?.conversation;
      if (!conversation) throw new Error(`No conversation was reported.\n${evidence()}`);
      return conversation;
    },
  };
}
