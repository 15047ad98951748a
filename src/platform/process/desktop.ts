/** The command that shows a desktop notification. The text is an argument, and never part of a script or of markup. */
export function desktopNotification(text: string): [string, ...string[]] {
  if (process.platform === 'darwin') {
    const script = ['on run words_given', 'display notification (item 1 of words_given) with title "Caco"', 'end run'];
    return ['osascript', ...script.flatMap((line) => ['-e', line]), '--', text];
  }
  const escaped = text
    .replaceAll('\\', '\\\\')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  return ['notify-send', '--app-name=Caco', '--', 'Caco', escaped];
}
