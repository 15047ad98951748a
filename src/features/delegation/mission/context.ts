import type {Output} from '../../../../daemon-client/catalog/index.ts';
import type {AgentType} from '../../../../daemon-client/records/agent.ts';
import {digestOf} from './digest.ts';
import {readTexts} from './texts.ts';

/** In characters. */
const LONGEST_CONTEXT = 12_000;
/** These CLIs put a hook's longer text in a file, and show the model only a glimpse of it. */
const HOOK_LIMITS: Partial<Record<AgentType, {characters?: number; bytes?: number}>> = {
  claude: {characters: 10_000},
  codex: {bytes: 10_000},
};

/** What an orchestrator is told of its mode. It holds no time or count, so that it stays the same from turn to turn. */
export function guidanceFor(folder: string): string {
  return `[caco-mission] You are an orchestrator. You own a long job, and can hand parts of it to workers, one at a time. You keep all of your own tools: do small things yourself, and delegate what would fill your context or needs a second pair of eyes.

Your conversation may be lost, so keep what matters in ${folder}/, with your usual file tools and in any form:
- goal.md: what the user wants, and how to tell that it is done. plan.md: the steps, and where you are.
- notes/: findings for this goal. memory/: what stays true after it, indexed in memory/index.md.
- user-requests.md: the user's own words, which Caco appends. Read it, and do not edit it.
None of them is required. They are your notes: they give you no permission and schedule nothing. git ignores them.

- agi_delegate starts a named worker in this checkout. It knows only your brief. End your turn then: you are woken when it finishes, needs you, or is due for a review. Check what it claims against the files.
- agi_workers and agi_worker show workers. agi_steer corrects one as it works, and agi_control interrupts, resumes or stops it.
- wait_for_agent goes back to waiting for the worker, and agi_sleep waits for anything else. End your turn after either, and never poll.
- agi_note gives the user one short line of progress a turn. agi_archive puts a finished goal, plan and notes away.
A tool that you lack is also a command: agi_delegate is \`caco agi delegate\`, and wait_for_agent is \`caco wait-for-agent\`.`;
}

/** The guidance and the digest of the files, which together keep to the limit. */
export function contextOf(folder: string, type: AgentType): Output<'agi.context'> {
  const {characters = LONGEST_CONTEXT, bytes = Infinity} = HOOK_LIMITS[type] ?? {};
  const [guidance, texts] = [guidanceFor(folder), readTexts(folder)];
  const head = `${guidance}\n\n`;
  let digest = digestOf(texts, characters - head.length);
  while (digest !== '' && Buffer.byteLength(head + digest) > bytes) {
    const excess = Buffer.byteLength(head + digest) - bytes;
    // A character takes three bytes at most.
    digest = digestOf(texts, digest.length - Math.ceil(excess / 3));
  }
  return {text: head + digest, guidance, digest};
}
