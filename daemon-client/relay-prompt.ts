import {existsSync, mkdirSync, readFileSync, renameSync, writeFileSync} from 'node:fs';
import {MISSION_SIGN, originOfPrompt, UNSENT_PROMPTS} from './prompt-origin.ts';
import {dataOf, post} from './relay.ts';

/** Only an orchestrator waits, once a turn, and a turn without its goal costs more than the wait. */
const DEADLINE_MS = 5000;

/**
 * Tells the daemon of an orchestrator's prompt, whole, and resolves to the context for that turn, if it gets any. It
 * never rejects, and does nothing for another agent. A prompt that is not taken is left in the run's folder.
 */
export async function relayPrompt(text: string, identity = process.env): Promise<string | undefined> {
  const {CACO_AGENT_ID: agent, CACO_RUN_DIR: runFolder, CACO_TOKEN: token} = identity;
  const sign = `${runFolder}/${MISSION_SIGN}`;
  if (!agent || !runFolder || !token || !existsSync(sign)) return undefined;

  try {
    const body = JSON.stringify({text, at: new Date().toISOString()});
    const reply = await post(`/api/v1/agents/${agent}/mission/requests`, identity, body, DEADLINE_MS).catch(() => '');
    const data = dataOf<{context: string | null}>(reply);
    if (data) return data.context ?? undefined;

    leaveUnsent(`${runFolder}/${UNSENT_PROMPTS}`, body);
    return originOfPrompt(text) === 'scheduler' ? undefined : readFileSync(sign, 'utf8');
  } catch {
    // A turn without its context is better than a prompt that is held up.
    return undefined;
  }
}

/** The names sort by time. */
function leaveUnsent(folder: string, body: string): void {
  const name = `${folder}/${Date.now()}-${process.pid}`;
  mkdirSync(folder, {recursive: true, mode: 0o700});
  writeFileSync(`${name}.draft`, body, {mode: 0o600});
  renameSync(`${name}.draft`, `${name}.json`);
}
