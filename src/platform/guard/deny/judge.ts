import {basename} from 'node:path';
import type {GuardSettings} from '../../config/guard-schema.ts';
import {simpleCommands} from '../simple-commands.ts';

/** Where some shell text would run. */
export interface Place {
  cwd: string;
  home: string;
  stateFolder: string;
  environment?: Record<string, string | undefined>;
  repositories?: readonly string[];
  fleetPids?: readonly number[];
}

/** Why the deny list refuses some shell text, if it does. It runs nothing. */
export function whyDenied(script: string, _place: Place, rules: GuardSettings): string | undefined {
  for (const [program = '', ...args] of simpleCommands(script).commands) {
    const words = [basename(program), ...args];
    const has = (pattern: string) => pattern.split(' ').every((word) => words.includes(word));
    const shown = `\`${words.join(' ')}\``;
    if (words[0] === 'sudo') return `${shown} raises privileges`;
    if (has('git push -f') || has('git push --force')) return `${shown} is a force push`;
    if (has('git reset --hard')) return `${shown} is a hard reset`;
    const rule = rules.deny.find(({command}) => has(command));
    if (rule) return `${shown} is refused by guard.deny`;
  }
  return undefined;
}
