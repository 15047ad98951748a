import type {BeadDetail} from '../../../../daemon-client/records/bead.ts';
import type {Letter} from '../../../../daemon-client/records/role.ts';
import type {MessageRow} from '../../messages/mailbox.ts';
import {briefing, howToHandOn, shortened} from '../beads/briefing.ts';

/** With a bead's own 44 KiB, a prompt still fits in one argument of a program. */
const MOST_MAIL_BYTES = 32 * 1024;

export interface Agenda {
  role: string;
  bead: BeadDetail | undefined;
  holdsBead: boolean;
  /** The bead's queue lists no moves. */
  isFree: boolean;
  /** What went wrong with the last try. */
  setback: string | undefined;
  messages: readonly MessageRow[];
  letters: readonly Letter[];
}

/** As many as fit in one turn, and at least one. The others cause another. */
export function firstThatFit<Mail extends {body: string}>(mail: readonly Mail[]): Mail[] {
  let bytes = 0;
  return mail.filter(({body}, index) => (bytes += Buffer.byteLength(body) + 100) <= MOST_MAIL_BYTES / 2 || index === 0);
}

export function turnPrompt({role, bead, holdsBead, isFree, setback, messages, letters}: Agenda): string {
  const quoted = (body: string, command: string) => shortened(body, MOST_MAIL_BYTES / 2, `\`${command}\` has the rest`);
  const parts = [
    `[caco-turn] This is a turn of the role ${role}.`,
    setback && `Your last turn did not finish its work: ${setback}. Your checkout is as you left it.`,
    bead && holdsBead && `You hold this bead, and its work so far is in your checkout: ${bead.title}`,
    bead && holdsBead && briefing(bead),
    bead &&
      !holdsBead &&
      `Your checkout is that of bead ${bead.id}, which is in ${bead.queue} and is not yours to move. Change no file, since no later commit would land.`,
    ...letters.map(({from, body}) => `In your inbox, from ${from}:\n${quoted(body, 'caco role inbox --all')}`),
    ...messages.map(({sender, body}) => `A message from ${sender}:\n${quoted(body, 'caco msg inbox')}`),
    bead && holdsBead ? howToHandOn(bead, {isFree}) : 'Act on that, then end your turn.',
  ];
  return parts.filter(Boolean).join('\n\n');
}
