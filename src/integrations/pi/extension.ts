import {join} from 'node:path';
import type {Pi} from './api.ts';
import {askUserTool} from './ask-user.ts';
import {addCacoTools} from './caco-tools.ts';
import {addCommands} from './commands.ts';
import {addDelegation} from './delegation/index.ts';
import {applyDenyList} from './deny-list.ts';
import {takeMessages} from './messages.ts';
import {askPermission} from './permissions.ts';
import {Reporter} from './reporter.ts';
import {markRpcStream} from './rpc-status.ts';
import {reportStatus} from './status.ts';

export {visitCaco} from './guest.ts';

/** Gives pi what Caco needs of an agent CLI: reports, permission prompts, questions, messages, commands and Caco's tools. */
export default function joinCaco(pi: Pi): void {
  const {CACO_RUN_DIR: runFolder, CACO_PI_PERMISSIONS: permissions, CACO_PI_FIRST_PROMPT: firstPrompt} = process.env;
  const reporter = new Reporter(process.env);

  // The first prompt is an argument (`yes`), or it is `waiting` in the folder of messages.
  markRpcStream(pi, firstPrompt !== 'no');
  const runCommand = addCommands(pi);
  const folderNow = () => runFolder && join(runFolder, 'messages');
  takeMessages(pi, firstPrompt === 'yes', {folderNow, reporter, runCommand});
  reportStatus(pi, reporter, firstPrompt !== 'no');
  // First, so that the operator is not asked about what would be refused.
  if (process.env.CACO_PI_HOOK) applyDenyList(pi, JSON.parse(process.env.CACO_PI_HOOK) as string[]);
  if (permissions !== 'bypass') askPermission(pi, reporter);
  pi.registerTool(askUserTool(reporter));
  addDelegation(pi, {identity: process.env, reporter});
  if (process.env.CACO_PI_MCP_SERVER) addCacoTools(pi, process.env.CACO_PI_MCP_SERVER);
}
