import {join} from 'node:path';
import type {Pi} from './api.ts';
import {askUserTool} from './ask-user.ts';
import {takeMessages} from './messages.ts';
import {askPermission} from './permissions.ts';
import {Reporter} from './reporter.ts';
import {reportStatus} from './status.ts';

/** Gives pi what Caco needs of an agent CLI: reports, permission prompts, questions and a way in for messages. */
export default function joinCaco(pi: Pi): void {
  const {CACO_RUN_DIR: runFolder, CACO_PI_PERMISSIONS: permissions, CACO_PI_FIRST_PROMPT: firstPrompt} = process.env;
  const reporter = new Reporter();

  if (runFolder) takeMessages(pi, join(runFolder, 'messages'), firstPrompt === 'yes');
  reportStatus(pi, reporter);
  if (permissions !== 'bypass') askPermission(pi, reporter);
  pi.registerTool(askUserTool(reporter));
}
