import {claude} from './claude/index.ts';
import {codex} from './codex/index.ts';
import {command} from './command/index.ts';
import {gemini} from './gemini/index.ts';
import {pi} from './pi/index.ts';
import type {Runtime} from './runtime.ts';

export const runtimes = {claude, codex, pi, gemini, command} satisfies Record<string, Runtime>;

export type RuntimeType = keyof typeof runtimes;
