import {dirname, join, resolve} from 'node:path';
import {agentFiles, runFiles, runMark} from '../../../src/features/agents/agent-files.ts';
import {readSentinels, writeWrapper} from '../../../src/features/agents/wrapper.ts';
import {NoPaneHost} from '../../../src/platform/hosts/none/no-pane-host.ts';
import {ProcessTree} from '../../../src/platform/process/process-tree.ts';
import type {Launch} from '../../../src/platform/runtimes/runtime.ts';
import {planTurn, protocolFor, turnFailure, type DrivenTool} from '../../../src/platform/turns/index.ts';
import {until} from '../../support/until.ts';

export const caco = [process.execPath, resolve('bin/caco.cjs')] as const;

const cleanUps: (() => Promise<unknown>)[] = [];
let count = 0;

export async function endTurns(): Promise<void> {
  await Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()));
}

/** Runs one turn as the daemon does: under the real wrapper, on the real host, in a folder beside `given.runFolder`. */
export async function startTurn(tool: DrivenTool, given: Launch) {
  const state = dirname(given.runFolder);
  const id = `turn-${process.pid}-${++count}`;
  const agent = {...agentFiles(state, {project: 'shop', id}), checkout: given.checkout};
  const files = runFiles(agent, {number: 1});
  const {folder} = files;
  const environment = {...given.environment, CACO_RUN_DIR: folder};
  const plan = await planTurn(tool, {...given, environment, runFolder: folder, mcpCommand: [...caco, 'mcp']});
  const program = {argv: plan.argv, environment: {...environment, ...plan.environment}, bootstrap: undefined};
  const host = new NoPaneHost(join(state, 'headless'), protocolFor);
  const argv = writeWrapper(id, agent, files, program);
  const handle = await host.launch({session: id, run: id, argv, folder, columns: 80, rows: 24});
  const end = () => new ProcessTree(runMark({id}, files)).end(500);
  cleanUps.push(end);
  const entries = () => host.conversation(id, folder);
  const evidence = () => JSON.stringify(entries(), null, 1);

  return {
    plan,
    folder,
    entries,
    interrupt: () => host.interrupt(handle),
    /** Waits for a dialog, answers it, and gives it. */
    async answer(answer: Parameters<NoPaneHost['answer']>[2]) {
      const dialog = await until('a dialog', async () => (await host.read(handle)).dialog, evidence);
      return {...dialog, ...(await host.answer(handle, dialog, answer))};
    },
    async over() {
      await until('the end of the turn', () => readSentinels(files).exitCode !== undefined, evidence);
      const {exitCode} = readSentinels(files);
      await end();
      await host.close(handle);
      return {exitCode, entries: entries(), failure: turnFailure(tool, {folder, exitCode})};
    },
  };
}
