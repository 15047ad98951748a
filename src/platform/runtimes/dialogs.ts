/** How one CLI's dialogs look. */
export interface Dialogs {
  /** The box in which a prompt is typed. A dialog replaces it. */
  inputBox: RegExp;
  /** The keys that a dialog lists at its foot. */
  keyHints: RegExp;
  /** What each known dialog asks, by a phrase that it shows. The phrases sit low in it, since a short pane loses its top. */
  questions: Readonly<Record<string, string>>;
}

const UNKNOWN_QUESTION = 'a question in its terminal';

/**
 * What the dialog on a screen asks. A dialog is known by its shape, and only named by its words: an agent may quote
 * one, and each release of a CLI brings new ones.
 */
export function findDialog(screen: string, {inputBox, keyHints, questions}: Dialogs): string | undefined {
  if (inputBox.test(screen) || !keyHints.test(lastParagraph(screen))) return undefined;

  const text = squeeze(screen);
  const shown = Object.entries(questions)
    .map(([phrase, question]) => ({question, at: text.lastIndexOf(squeeze(phrase))}))
    .filter(({at}) => at >= 0);
  // A dialog that has been answered can stay on the screen above the next one.
  return shown.sort((a, b) => b.at - a.at)[0]?.question ?? UNKNOWN_QUESTION;
}

function lastParagraph(screen: string): string {
  const paragraphs = screen
    .replaceAll('─', '')
    .trimEnd()
    .split(/\n\s*\n/);
  return (paragraphs.at(-1) ?? '').replace(/\s+/g, ' ');
}

/** A narrow pane wraps a phrase at any point. */
function squeeze(text: string): string {
  return text.replace(/\s+/g, '');
}
