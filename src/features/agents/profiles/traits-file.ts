import {hash} from 'node:crypto';
import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {writeFile} from '../../../platform/files/write-file.ts';
import {hookEvents, type SavedTraits, type Traits} from '../../../platform/runtimes/traits/traits.ts';
import {settingsOf, type AgentRow} from '../rows.ts';

export const NO_TRAITS: Traits = {
  ...{disallowedTools: [], mcpServers: {}},
  hooks: Object.fromEntries(hookEvents.map((event) => [event, []])) as unknown as Traits['hooks'],
  claudeHooks: {},
};

/**
 * Traits may hold keys, so they go in a private file and the store gets its ID. The file is named by its content and
 * never changes: a live run keeps the rules that it began with, and agents of one profile share it.
 */
export function saveTraits(stateFolder: string, traits: Traits): string | undefined {
  const text = JSON.stringify(traits);
  if (text === JSON.stringify(NO_TRAITS)) return undefined;
  const id = hash('sha256', text).slice(0, 24);
  if (!existsSync(traitsFile(stateFolder, id))) writeFile(traitsFile(stateFolder, id), text, {flush: true});
  return id;
}

export function savedTraits(stateFolder: string, agent: AgentRow): SavedTraits | undefined {
  const {traitsId} = settingsOf(agent);
  if (!traitsId) return undefined;
  const file = traitsFile(stateFolder, traitsId);
  if (existsSync(file)) return {...(JSON.parse(readFileSync(file, 'utf8')) as Traits), file};
  throw new Error(`${file} is missing; \`caco agent refresh ${agent.id}\` writes it again`);
}

function traitsFile(stateFolder: string, id: string): string {
  return join(stateFolder, 'traits', `${id}.json`);
}
