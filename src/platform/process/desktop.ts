import {findProgram} from './find-program.ts';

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

/** The programs that speak, best first, each with its options. The last of those takes a voice. */
const SPEAKERS: [program: string, ...options: string[]][] =
  process.platform === 'darwin'
    ? [['say', '-v']]
    : [
        ['spd-say', '--wait', '--synthesis-voice'],
        ['espeak', '-v'],
        ['espeak-ng', '-v'],
      ];

/** The command that says a text aloud. Throws if no program for that is installed. */
export function speech(text: string, voice: string | undefined): [string, ...string[]] {
  const speaker = SPEAKERS.find(([program]) => findProgram(program, process.env));
  if (!speaker) throw new Error(`no program that speaks is installed: ${SPEAKERS.map(([name]) => name).join(', ')}`);
  const [program, ...options] = speaker;
  return [program, ...(voice === undefined ? options.slice(0, -1) : [...options, voice]), '--', text];
}
