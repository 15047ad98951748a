import {stripVTControlCharacters} from 'node:util';
import * as z from 'zod';
import type {Conversation, Report} from './runtime.ts';

const LONGEST_QUESTION = 120;

/** An ID later becomes an argument and part of a file name, so it can be neither a flag nor a path. */
export const conversationId = z.string().regex(/^[A-Za-z0-9][\w.-]{0,127}$/);

/** A field whose absence or unexpected type should not cost the rest of the report. */
export const optionalText = z.string().optional().catch(undefined);

export function conversationOf(id: string, transcript: string | undefined): Conversation {
  return transcript ? {id, transcript} : {id};
}

export function asking(question: string): Report {
  return {activity: 'asking', question: inBrief(question)};
}

/** One short line of plain text, from text that a model wrote. */
export function inBrief(text: string, longest = LONGEST_QUESTION): string {
  const line = stripVTControlCharacters(text).replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ');
  const characters = [...line.trim()];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join('')}…` : characters.join('');
}
