import {claude} from './claude/index.ts';
import {codex} from './codex/index.ts';
import {command} from './command/index.ts';
import {gemini} from './gemini/index.ts';
import {pi} from './pi/index.ts';
import {piVariants} from './pi/variants.ts';
import type {Runtime} from './runtime.ts';

const clis = {claude, codex, pi, gemini, command};

export const runtimes = {...clis, ...piVariants} satisfies Record<string, Runtime>;

export type RuntimeType = keyof typeof runtimes;
export type CliType = keyof typeof clis;

/** The type whose screens, transcripts and models an agent has: `pi` for every way of running pi. */
export function cliOf(type: RuntimeType): CliType {
  return runtimes[type].variantOf ?? (type as CliType);
}
