import type {Activity, Report, Request, Trouble} from '../../platform/runtimes/runtime.ts';

const MOST_REQUESTS = 8;

/** Something that a hook said the agent was about to ask. */
export interface Asked {
  /** Tells it from an identical request. */
  id: string;
  summary: string;
  request?: Request | undefined;
}

/** The sum of what a run's hooks have said. It is stored with the run. */
export interface Signal {
  activity?: Activity | undefined;
  /** The hook that gave `activity`. */
  event?: string | undefined;
  /** Tool calls run side by side, so several may be asked about at once. */
  asked: Asked[];
  trouble?: Trouble | undefined;
  background?: number | undefined;
  contextWindow?: number | undefined;
  /** The model has answered in this run, so its credentials were good then. */
  wasAnswered?: true;
}

export function readSignal(stored: string | null): Signal {
  return stored === null ? {asked: []} : (JSON.parse(stored) as Signal);
}

export function withReport(signal: Signal, report: Report, id: string): Signal {
  const next = {...signal, contextWindow: report.contextWindow ?? signal.contextWindow};
  if (report.modelAnswered) Object.assign(next, {wasAnswered: true, trouble: undefined});
  if (report.trouble) next.trouble = report.trouble;
  if (report.activity === undefined) return next;

  next.activity = report.activity;
  next.event = report.event;
  next.background = report.activity === 'idle' ? (report.background ?? signal.background) : undefined;
  next.asked = askedAfter(signal, report, id);
  return next;
}

/** No hook tells that a dialog has been answered. Only the screen does. */
export function withoutAsked(signal: Signal, answered: readonly Asked[]): Signal {
  const asked = signal.asked.filter((one) => !answered.some(({id}) => id === one.id));
  return {...signal, asked, activity: signal.activity === 'asking' && asked.length === 0 ? undefined : signal.activity};
}

function askedAfter({activity, asked}: Signal, report: Report, id: string): Asked[] {
  if (report.activity === 'idle' || report.prompt !== undefined) return [];
  const exact = asked.filter(({request}) => request);
  if (report.activity !== 'asking') return exact;
  // pi also tells of the dialog that it has opened for a request.
  if (!report.request && activity === 'asking' && exact.length > 0) return asked;

  const summary = report.question ?? 'a question';
  if (!report.request && asked.at(-1)?.summary === summary) return asked;
  return [...exact, {id, summary, request: report.request}].slice(-MOST_REQUESTS);
}
