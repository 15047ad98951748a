import {randomUUID} from 'node:crypto';
import {hasFlag, takeFlags, withPrompt} from '../arguments.ts';
import {traitArguments} from '../bridges/gemini.ts';
import {promptWithRevision} from '../bridges/revision.ts';
import type {Conversation, Launch, LaunchPlan} from '../runtime.ts';

const REOPENING_FLAGS = ['--resume', '-r', '--session-file'];
const CONVERSATION_FLAGS = [...REOPENING_FLAGS, '--session-id'];

const RESTRICTED =
  "Until this project is trusted, Gemini CLI ignores the project's settings and asks before every command and edit.";

/** Gemini CLI makes a list of a flag that is given twice, so each of Caco's gives way to the operator's. */
export function plan(launch: Launch): LaunchPlan {
  const {conversation, args} = chooseConversation(launch);
  const argv = ['gemini', ...traitArguments(launch)];
  if (launch.model && !hasFlag(args, '--model', '-m')) argv.push(`--model=${launch.model}`);
  if (launch.permissions === 'bypass' && !hasFlag(args, '--approval-mode', '--yolo', '-y')) {
    argv.push('--approval-mode=yolo');
  }
  if (launch.trusted && !hasFlag(args, '--skip-trust')) argv.push('--skip-trust');
  argv.push(...args);

  // It would send a prompt before it has loaded the old conversation, and then hide that turn.
  const isReopening = hasFlag(args, ...REOPENING_FLAGS);
  const prompt = withPrompt(args, firstPrompt(launch))[args.length + 1];
  if (prompt && !isReopening) argv.push(`--prompt-interactive=${prompt}`);

  return {
    argv,
    conversation,
    ...(prompt && isReopening && {laterPrompt: prompt}),
    ...(mustRestrict(launch) && {environment: {GEMINI_CLI_TRUST_WORKSPACE: 'false'}, warning: RESTRICTED}),
  };
}

/**
 * Its trust dialog must not appear. The first prompt runs behind it, and a "yes" restarts the CLI with the same
 * arguments, which it then refuses because the conversation exists.
 */
function mustRestrict({trusted, args, environment}: Launch): boolean {
  return !trusted && !hasFlag(args, '--skip-trust') && !('GEMINI_CLI_TRUST_WORKSPACE' in environment);
}

/** A system prompt of one's own would replace the built-in one. A reopened conversation has the instructions already. */
function firstPrompt(launch: Launch): string {
  const {instructions, prompt, conversation} = launch;
  if (!instructions || conversation) return promptWithRevision(launch);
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
