import type {RosterEntry} from './records/herd.ts';

/** For the system prompt of an agent that has `herd_spawn`, and of no other. */
export const HERD_GUIDANCE = `You can hand work to child agents with herd_spawn. Each has a pane and a copy of your current files.
Delegate for: branches of work that can run side by side; a long search of which you need only the summary; an independent review of your own diff.
Do these yourself: a tiny edit; answering a question; anything that needs this conversation; work on the delegation itself.
1. herd_status gives the roster. Pick a definition by its description.
2. A child sees nothing of this conversation. In its task, name the files and say how to tell that it is done.
3. End your turn, or do other work, and do not poll: each outcome wakes you with one message. herd_wait blocks instead.
4. done: read the report, check what matters (all of it, if the verdict is suspect), and bring the changes in with herd_take. blocked: answer with herd_reply, or end your turn to leave it to the operator. no_result, failed, timeout: see herd_report before you try again.
herd_steer redirects a child, and herd_close ends one. Your children are closed when you end, so take their work first.`;

export function rosterLine({name, type, model, description}: RosterEntry): string {
  return `${name} (${model ?? type ?? 'inherit'})${description && ` — ${description}`}`;
}
