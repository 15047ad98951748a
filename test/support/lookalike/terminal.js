// Draws a transcript, an input box and dialogs in the layout of Claude Code, and reads keys and bracketed pastes.

const PASTE = {start: '\x1b[200~', end: '\x1b[201~'};
const LONGEST_SHOWN = 70;

export const screen = {lines: [], status: undefined, footer: '', draft: '', dialog: undefined};

export function draw() {
  const rule = '─'.repeat(process.stdout.columns);
  const {lines, status, footer, draft, dialog} = screen;
  const shownDraft = draft.length > LONGEST_SHOWN || draft.includes('\n') ? '[Pasted text #1]' : draft;
  const bottom = dialog
    ? [
        rule,
        ...dialog.lines.map((line) => ` ${line}`),
        ...optionLines(dialog),
        '',
        ` ${isInField(dialog) ? 'enter to submit · esc to cancel' : dialog.hint}`,
      ]
    : [...(status ? [status, ''] : []), rule, `❯ ${shownDraft}`, rule, `  ⏸ manual mode on${footer}`];
  const shown = [...lines.flatMap((line) => [line, '']), ...bottom].slice(-process.stdout.rows);
  process.stdout.write(`\x1b[?7l\x1b[H${shown.map((line) => `\x1b[2K${line}`).join('\r\n')}\x1b[J`);
}

const isInField = ({options, selected}) => options[selected].startsWith('Type something');

function optionLines({options, selected, typed}) {
  const label = (text) => (text.startsWith('Type something') && typed) || text;
  return options.map((text, index) => ` ${index === selected ? '❯' : ' '} ${index + 1}. ${label(text)}`);
}

/** Resolves to the chosen option, or to what was typed in its place. As in the real CLIs, any Enter answers. */
export function showDialog(lines, options, hint) {
  return new Promise((resolve) => {
    screen.dialog = {lines, options, hint, selected: 0, typed: '', resolve};
    draw();
  });
}

export function readKeys({onPrompt, onEscape}) {
  let pending = '';
  process.stdout.write('\x1b[?2004h');
  process.stdout.on('resize', draw);
  process.stdin.setRawMode(true).setEncoding('utf8');
  process.stdin.on('data', (chunk) => {
    pending += chunk;
    while (pending) {
      const end = pending.indexOf(PASTE.end);
      if (pending.startsWith(PASTE.start) && end < 0) break;
      const [input] = pending.startsWith(PASTE.start)
        ? [pending.slice(0, end + PASTE.end.length)]
        : /^(\x1b\[[AB]|[^])/u.exec(pending);
      pending = pending.slice(input.length);
      take(input, {onPrompt, onEscape});
    }
    draw();
  });
}

function take(input, {onPrompt, onEscape}) {
  const text = input.startsWith(PASTE.start)
    ? input.slice(PASTE.start.length, -PASTE.end.length).replaceAll('\r', '\n')
    : input;
  const {dialog, draft} = screen;
  if (dialog) return takeInDialog(dialog, input, text);
  if (input === '\x1b') return onEscape();
  screen.draft = input === '\r' ? '' : draft + text;
  if (input === '\r' && draft) onPrompt(draft);
}

function takeInDialog(dialog, input, text) {
  const step = {'\x1b[A': -1, '\x1b[B': 1}[input];
  const isField = isInField(dialog);
  if (step) dialog.selected = Math.max(0, Math.min(dialog.options.length - 1, dialog.selected + step));
  else if (input !== '\r') dialog.typed += isField ? text : '';
  else {
    screen.dialog = undefined;
    dialog.resolve(isField ? dialog.typed : dialog.options[dialog.selected]);
  }
}
