import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import type {GuardSettings} from '../config/guard-schema.ts';
import {writeJson} from '../files/write-file.ts';
import {shareAgain} from '../sandbox/shared-files.ts';

/** What an agent's before-tool hook needs to know. It is in a file, so that the deny list holds with no daemon. */
export type AgentTerms = GuardSettings & {fleetPids: number[]};

/** For an agent whose daemon is of a version that writes no such file. */
const DEFAULT_TERMS: AgentTerms = {deny: [], agents: {enabled: true, allow: []}, fleetPids: []};

const fileIn = (stateFolder: string) => join(stateFolder, 'guard.json');

export function saveAgentTerms(stateFolder: string, terms: AgentTerms): void {
  writeJson(fileIn(stateFolder), terms);
  shareAgain(stateFolder, 'guard.json');
}

export function savedAgentTerms(stateFolder: string): AgentTerms {
  const file = fileIn(stateFolder);
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as AgentTerms) : DEFAULT_TERMS;
}
