import {createStore} from 'zustand/vanilla';
import {isRefusal, messageOf} from '../../daemon-client/errors.ts';

const SHOWN_MS = 4000;

export interface Notice {
  tone: 'news' | 'warning' | 'error';
  text: string;
}

export const noticeStore = createStore<{notice: Notice | undefined}>(() => ({notice: undefined}));

let timer: NodeJS.Timeout | undefined;

/** News goes by itself. A warning or an error stays until the next key. */
export function notify(text: string, tone: Notice['tone'] = 'news'): void {
  clearTimeout(timer);
  noticeStore.setState({notice: {tone, text}});
  if (tone === 'news') timer = setTimeout(dismissNotice, SHOWN_MS).unref();
}

export function dismissNotice(): void {
  if (noticeStore.getState().notice) noticeStore.setState({notice: undefined});
}

/** What happened, and what to do next. */
export function explain(error: unknown): string {
  return isRefusal(error) ? `${error.message.replace(/\.?$/, '.')} ${error.body.guidance}` : messageOf(error);
}

/** Lets slow work go on while keys are taken, and shows its failure. */
export function inBackground(work: void | Promise<unknown>): void {
  Promise.resolve(work).catch((error: unknown) => notify(explain(error), 'error'));
}

/** Takes back news of work that has now finished. */
export function withdrawNews(): void {
  if (noticeStore.getState().notice?.tone === 'news') dismissNotice();
}
