import type {DrivenTool} from '../tools.ts';
import type {Adapter} from './adapter.ts';
import {claude} from './claude.ts';
import {cline} from './cline.ts';
import {codex} from './codex.ts';
import {cursor} from './cursor.ts';
import {gemini} from './gemini.ts';
import {openhands} from './openhands.ts';
import {pi} from './pi.ts';

export type AdaptedTool = Exclude<DrivenTool, 'command'>;

export const adapters: Record<AdaptedTool, Adapter> = {claude, codex, pi, gemini, cursor, cline, openhands};
