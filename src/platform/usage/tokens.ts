import * as z from 'zod';
import {tokenCount} from './reader.ts';

export const tokens = z.object({input: tokenCount, output: tokenCount, cacheRead: tokenCount, cacheWrite: tokenCount});

export type Tokens = z.infer<typeof tokens>;

export const NO_TOKENS: Tokens = {input: 0, output: 0, cacheRead: 0, cacheWrite: 0};

export function total({input, output, cacheRead, cacheWrite}: Tokens): number {
  return input + output + cacheRead + cacheWrite;
}

export const plus = (one: Tokens, other: Tokens): Tokens => combine(one, other, 1);

export const minus = (one: Tokens, other: Tokens): Tokens => combine(one, other, -1);

export function covers(whole: Tokens, part: Tokens): boolean {
  return Object.values(minus(whole, part)).every((count) => count >= 0);
}

function combine(one: Tokens, other: Tokens, sign: 1 | -1): Tokens {
  return {
    input: one.input + sign * other.input,
    output: one.output + sign * other.output,
    cacheRead: one.cacheRead + sign * other.cacheRead,
    cacheWrite: one.cacheWrite + sign * other.cacheWrite,
  };
}
