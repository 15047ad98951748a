import {appendFileSync, existsSync, readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile} from './agents.ts';
import {spawnClaude, transcriptOf} from './claude-stand-in.ts';
import {until} from './until.ts';

/** A command that runs each line that is typed, without showing it. */
export const OBEYS = 'stty -echo; echo ready; while read -r line; do eval "$line"; done';

export function recordedFiles(agent) {
  const folder = agentFile(agent, 'runs/recording');
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** Every byte that is on disk. A file may make room while it is read. */
export function recordedBytes(agent) {
  return recordedFiles(agent)
    .map((file) => {
      try {
        return readFileSync(file, 'latin1');
      } catch {
        return '';
      }
    })
    .join('');
}

export function untilRecorded(agent, text) {
  return until(
    `${text} to be recorded`,
    () => recordedBytes(agent).includes(text),
    () => recordedBytes(agent).slice(-2000),
  );
}

export function parseCast(text) {
  const [header, ...events] = text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  return {header, events, output: events.map(([, code, data]) => (code === 'o' ? data : '')).join('')};
}

export async function castOf(fleet, agent, flags = []) {
  const {text, ...about} = await fleet.json(['agent', 'replay', agent.id, '--export', '-', ...flags]);
  return {...about, ...parseCast(text)};
}

/** Starts the stand-in for Claude Code, and adds these `[role, text]` pairs to its transcript. */
export async function spawnTalker(fleet, name, goal, said) {
  await spawnClaude(fleet, name, goal);
  const agent = await fleet.untilAgent(name, ({activity}) => activity === 'working');
  const line = ([type, content]) => `${JSON.stringify({type, timestamp: new Date(), message: {content}})}\n`;
  appendFileSync(transcriptOf(fleet, agent), said.map(line).join(''));
  return agent;
}
