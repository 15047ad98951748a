import * as z from 'zod';
import {billFor, charge, chargesIn, costState, modelTokens, MOST_MODELS, ofModel, shareOf} from './claude-bill.ts';
import {identifier, instant, optionalCount, tokenCount, type Findings, type UsageReader} from './reader.ts';
import {minus, NO_TOKENS, plus, tokens, total} from './tokens.ts';
import type {UsageEntry} from './usage.ts';

/** Each block of a reply has a line of its own, with the usage of the whole reply so far. */
const reply = z.object({
  type: z.literal('assistant'),
  timestamp: instant,
  isSidechain: z.boolean().catch(false),
  sessionId: z.string().optional(),
  /** The conversation in which it was said. A fork changes only `sessionId`. */
  session_id: z.string().optional(),
  message: z.object({
    id: identifier,
    model: identifier,
    usage: z.object({
      input_tokens: tokenCount,
      output_tokens: tokenCount,
      cache_read_input_tokens: optionalCount,
      cache_creation_input_tokens: optionalCount,
    }),
  }),
});

const line = z.discriminatedUnion('type', [reply, costState]);

/** The lines since the last cost. They are read once as they come, and again when the next cost prices them. */
const run = z.object({
  from: z.int().default(0),
  replies: z.array(modelTokens).default(() => []),
  last: tokens.extend({key: z.string(), at: z.string()}).optional(),
  hasCopies: z.boolean().default(false),
});

const memory = z.object({
  run: run.prefault({}),
  charged: z.object({startTime: z.number(), charges: z.array(charge)}).optional(),
  /** The charges for the lines that are being read again, which end at `run.from`. */
  bill: z.array(charge).default(() => []),
});

type Run = z.infer<typeof run>;
type Memory = z.infer<typeof memory>;

function read(json: unknown, remembered: Memory, end: number): Findings {
  const {data} = line.safeParse(json);
  const isRereading = end <= remembered.run.from;
  if (data?.type === 'cost-state') return isRereading ? {} : readCost(data, remembered, end);

  const entry = data && entryOf(data);
  if (!entry || total(entry) === 0) return {};
  if (isRereading) {
    const item = ofModel(remembered.bill, entry.model);
    return {entries: [{...entry, cost: item ? shareOf(item, entry) : null}]};
  }
  addTo(remembered.run, entry);
  remembered.run.hasCopies ||= (data.session_id ?? data.sessionId) !== data.sessionId;
  return {entries: [entry], context: data.isSidechain ? undefined : {tokens: total(entry), window: null}};
}

function entryOf({timestamp: at, message: {id: key, model, usage}}: z.infer<typeof reply>): UsageEntry {
  const cached = {cacheRead: usage.cache_read_input_tokens, cacheWrite: usage.cache_creation_input_tokens};
  return {key, at, model, input: usage.input_tokens, output: usage.output_tokens, ...cached, cost: null};
}

function addTo(current: Run, entry: UsageEntry): void {
  const {key, at, model} = entry;
  const added = minus(entry, current.last?.key === key ? current.last : NO_TOKENS);
  const sum = {model, ...plus(ofModel(current.replies, model) ?? NO_TOKENS, added)};
  current.replies = [sum, ...current.replies.filter((other) => other.model !== model)].slice(0, MOST_MODELS);
  current.last = {key, at, ...tokens.parse(entry)};
}

function readCost(state: z.infer<typeof costState>, remembered: Memory, end: number): Findings {
  const {run: ended, charged} = remembered;
  const charges = chargesIn(state);
  const before = charged?.startTime === state.startTime ? charged.charges : [];
  remembered.bill = state.hasUnknownModelCost ? [] : billFor(ended.replies, before, charges);
  remembered.charged = {startTime: state.startTime, charges};
  remembered.run = run.parse({from: end});
  return remembered.bill.length > 0 ? {entries: unlisted(ended, remembered), rereadFrom: ended.from} : {};
}

/** What was charged beyond the replies in this file: sub-agents and errands. A fork's total has its parent's too. */
function unlisted({replies, last, hasCopies}: Run, {bill}: Memory): UsageEntry[] {
  if (!last || hasCopies) return [];
  return bill.flatMap((item) => {
    const {model} = item;
    const rest = minus(item, ofModel(replies, model) ?? NO_TOKENS);
    return total(rest) > 0 ? {key: `${last.key}:${model}`, at: last.at, model, ...rest, cost: shareOf(item, rest)} : [];
  });
}

export const claudeUsage: UsageReader<Memory> = {memory, read};
