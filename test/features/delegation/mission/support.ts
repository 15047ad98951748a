import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {untilResult} from '../../../support/agents.ts';
import {readText} from '../../../support/files.ts';

export const missionFile = (agent, path = '') => join(agent.checkout, '.pi/agi', path);

export function writeMission(fleet, agent, files) {
  for (const [path, text] of Object.entries(files)) fleet.write(missionFile(agent, path), text);
}

/** The text of each entry of the journal. */
export function journalOf(agent) {
  const path = missionFile(agent, 'user-requests.md');
  const entries = existsSync(path) ? readText(path).split(/^## \d{4}-[\d-]+T[\d:.]+Z\n\n/m) : [];
  return entries.slice(1).map((entry) => entry.slice(0, -2));
}

/** The options with which `caco` runs as an agent that runs `SHOWS_TOKEN`. */
export async function inside(agent) {
  return {env: {CACO_TOKEN: await untilResult(agent, 'token'), CACO_AGENT_ID: agent.id}};
}
