/** A dialog that a CLI shows before its first hook can fire. */
export interface Dialog {
  question: string;
  /** Phrases that it shows, all of them. */
  shows: readonly string[];
}

/**
 * Finds the dialog on a screen. White space is ignored, since a narrow pane wraps a phrase at any point.
 *
 * A dialog replaces the input box, so a screen that has one only talks about a dialog, whatever it says.
 */
export function findDialog(screen: string, dialogs: readonly Dialog[], inputBox: RegExp): string | undefined {
  if (inputBox.test(screen)) return undefined;
  const text = squeeze(screen);
  return dialogs.find(({shows}) => shows.every((phrase) => text.includes(squeeze(phrase))))?.question;
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, '').toLowerCase();
}
