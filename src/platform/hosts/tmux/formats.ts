/** A new server uses pane IDs again, so the handle of a borrowed pane names the server's process too. */
export const SERVER_IDENTITY = '#{pid}-#{start_time}';

/** For a borrowed pane that lives, this gives `proofOf` its handle. */
export const PROOF = `#{pane_dead} ${SERVER_IDENTITY} #{pane_id} `;

export function proofOf({session, pane}: {session: string; pane: string}): string {
  return `0 ${session} ${pane} `;
}
