import {randomUUID} from 'node:crypto';
import {hasFlag, takeFlags, withPrompt} from '../arguments.ts';
import type {Conversation, Launch, LaunchPlan} from '../runtime.ts';

const CONVERSATION_FLAGS = ['--resume', '-r', '--session-id', '--session-file'];

const RESTRICTED =
  "Until this project is trusted, Gemini CLI ignores the project's settings and asks before every command and edit.";

/** Gemini CLI makes a list of a flag that is given twice, so each of Caco's gives way to the operator's. */
export async function plan(launch: Launch): Promise<LaunchPlan> {
  const {conversation, args} = chooseConversation(launch);
  const argv = ['gemini'];
  if (launch.model && !hasFlag(args, '--model', '-m')) argv.push(`--model=${launch.model}`);
  if (launch.permissions === 'bypass' && !hasFlag(args, '--approval-mode', '--yolo', '-y')) {
    argv.push('--approval-mode=yolo');
  }
  if (launch.trusted && !hasFlag(args, '--skip-trust')) argv.push('--skip-trust');

  const prompt = withPrompt(args, firstPrompt(launch))[args.length + 1];
  argv.push(...args, ...(prompt ? [`--prompt-interactive=${prompt}`] : []));
  return {argv, conversation, ...restriction(launch)};
}

/**
 * Its trust dialog must not appear. The first prompt runs behind it, and a "yes" restarts the CLI with the same
 * arguments, which it then refuses because the conversation exists.
 */
function restriction({trusted, args, environment}: Launch): Pick<LaunchPlan, 'environment' | 'warning'> {
  if (trusted || hasFlag(args, '--skip-trust') || 'GEMINI_CLI_TRUST_WORKSPACE' in environment) return {};
  return {environment: {GEMINI_CLI_TRUST_WORKSPACE: 'false'}, warning: RESTRICTED};
}

/** A system prompt of one's own would replace the built-in one. A reopened conversation has the instructions already. */
function firstPrompt({instructions, prompt, conversation}: Launch): string {
  if (!instructions || conversation) return prompt;
  return `Follow these instructions throughout this session:\n\n${instructions}\n\nTask:\n\n${prompt}`;
}

/** The operator's arguments may choose where the agent starts. From then on it continues its own conversation. */
function chooseConversation({conversation, args}: Launch): {conversation?: Conversation; args: readonly string[]} {
  if (conversation) {
    return {conversation, args: ['--resume', conversation.id, ...takeFlags(args, ...CONVERSATION_FLAGS).rest]};
  }
  if (hasFlag(args, ...CONVERSATION_FLAGS)) return {args};
  const id = randomUUID();
  return {conversation: {id}, args: ['--session-id', id, ...args]};
}
