import * as z from 'zod';

export const suggestionTypes = ['caco_cli', 'bash', 'caco_action'] as const;

export const runStatuses = ['running', 'succeeded', 'failed', 'cancelled', 'interrupted'] as const;
export type RunStatus = (typeof runStatuses)[number];

export const suggestionRecord = () =>
  z.object({
    uuid: z.string(),
    /** Its place in the set, from 1. */
    number: z.int(),
    name: z.string(),
    reason: z.string(),
    /** One of the three types, unless the item is invalid. */
    type: z.string(),
    args: z.array(z.string()).nullable(),
    script: z.string().nullable(),
    /** Exactly what would run, as shell text. */
    command: z.string(),
    allow_multiple_runs: z.boolean(),
    run_count: z.int(),
    last_run_at: z.iso.datetime().nullable(),
    last_run_status: z.enum(runStatuses).nullable(),
    /** Null for a whole `bash` item, which the catalog cannot judge. */
    parse_valid: z.boolean().nullable(),
    parse_error: z.string().nullable(),
    /** Why the deny list refuses it. */
    denied: z.string().nullable(),
    /** Why a picker asks before it runs this. */
    caution: z.string().nullable(),
    /** Its command is known to ask for an answer, so a picker hands it the keys. */
    asks: z.boolean(),
    dismissed: z.boolean(),
    /** The agent that its command names. */
    agent_id: z.string().nullable(),
    /** How that agent has changed since. */
    changed: z.string().nullable(),
    /** The item of which the operator made this one. */
    edited_from: z.string().nullable(),
  });
export type Suggestion = z.infer<ReturnType<typeof suggestionRecord>>;

export const suggestionSetRecord = () =>
  z.object({
    uuid: z.string(),
    node: z.string(),
    /** `global`, `project:NAME` or `node:NAME`. */
    scope: z.string(),
    prompt: z.string().nullable(),
    created_at: z.iso.datetime(),
    source: z.enum(['model', 'rules']),
    /** The alias of the model that was asked. */
    model: z.string().nullable(),
    /** What the reader should know of the whole set, such as how to add a model. */
    notes: z.array(z.string()),
    /** Where its items run. */
    cwd: z.string(),
    suggestions: z.array(suggestionRecord()),
  });
export type SuggestionSet = z.infer<ReturnType<typeof suggestionSetRecord>>;

export const suggestionRunRecord = () =>
  z.object({
    uuid: z.string(),
    set_uuid: z.string(),
    item_uuid: z.string(),
    /** Counts the runs of its item, from 1. */
    number: z.int(),
    command: z.string(),
    status: z.enum(runStatuses),
    reason: z.string(),
    exit_code: z.int().nullable(),
    started_at: z.iso.datetime(),
    ended_at: z.iso.datetime().nullable(),
    /** Its tmux session. */
    session: z.string(),
    /** The file that has its output once it has ended. */
    log: z.string(),
  });
export type SuggestionRun = z.infer<ReturnType<typeof suggestionRunRecord>>;

export const suggestSummaryRecord = () =>
  z.object({
    /** The newest set. */
    set_uuid: z.string().nullable(),
    /** How many of its items could run, and have been neither run nor dismissed. */
    open: z.int(),
    /** The alias that a new set would come from. Null means rules. */
    model: z.string().nullable(),
    /** When any set, item or run last changed. */
    changed_at: z.iso.datetime().nullable(),
  });
export type SuggestSummary = z.infer<ReturnType<typeof suggestSummaryRecord>>;
