import * as z from 'zod';
import {text} from './adapter.ts';

type Call = (request: {method: string; params: object}) => Promise<unknown>;

const opened = z.object({
  thread: z.object({id: z.string(), path: text}),
  sandbox: z.object({type: text}).catch({type: ''}),
});
const configured = z.object({config: z.record(z.string(), z.unknown())});

/** Starts a thread in the working folder, or resumes the one that the settings name. */
export async function openThread(call: Call, {isTrusted, ...settings}: Record<string, unknown>) {
  if (!settings.threadId) return opened.parse(await call({method: 'thread/start', params: settings})).thread;

  // A resumed thread keeps the permissions of its last turn, even full access, unless others are named.
  const {config} = configured.parse(await call({method: 'config/read', params: {cwd: process.cwd()}}));
  const usualSandbox = isTrusted ? 'workspace-write' : 'read-only';
  const params = {
    model: config.model,
    approvalPolicy: config.approval_policy ?? 'on-request',
    approvalsReviewer: config.approvals_reviewer ?? 'user',
    sandbox: config.sandbox_mode ?? (config.default_permissions ? undefined : usualSandbox),
    ...settings,
    excludeTurns: true,
  };
  const {thread, sandbox} = opened.parse(await call({method: 'thread/resume', params}));
  if (sandbox.type === 'dangerFullAccess' && !/danger/.test(String(params.sandbox ?? config.default_permissions))) {
    throw new Error(
      "Codex would keep the full access of an earlier turn. Name a sandbox in the profile's permissionMode",
    );
  }
  return thread;
}
