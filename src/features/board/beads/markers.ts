import {oneLine} from '../../../../daemon-client/text.ts';

const SIGNS = {CLAIMED: '🔵', FINISHED: '🟢', ACCEPTED: '🟩', REJECTED: '🔴', SENT: '🟣'};

export type MarkerKind = keyof typeof SIGNS;

/** The line with which an agent ends its reply, so that its pane can be read at a glance. */
export function marker(kind: MarkerKind, text: string): string {
  return `${SIGNS[kind]} ${kind} ${oneLine(text)}`;
}
