import type {Capture} from './capture.ts';
import {findDialog} from './dialog.ts';
import {findInputBox, readInput} from './input-box.ts';
import type {Layout} from './layout.ts';
import {findLinePrompt} from './line-prompt.ts';
import type {Dialog, Reading} from './reading.ts';
import type {Region} from './rule.ts';
import {readTranscriptEnd} from './transcript.ts';

/** A screen taken apart, before any rule has judged it. */
export interface View {
  regions: Partial<Record<Region, string>>;
  input: Reading['input'];
  body: string;
  dialog?: Dialog;
}

/** Without a layout, it is the screen of a plain program. */
export function takeApart(capture: Capture, layout: Layout | undefined): View {
  const {lines} = capture;
  const [screen, lastLine] = [lines.join('\n'), lines.at(-1) ?? ''];
  const always = {screen, last_line: lastLine};

  const dialog = layout ? findDialog(lines, layout.dialog) : findLinePrompt(lines);
  const box = layout && !dialog && findInputBox(lines, layout.box);
  if (!box) {
    const said = dialog && [dialog.text, ...dialog.options.map(({label}) => label)].join('\n');
    const lastBlock = screen.slice(screen.lastIndexOf('\n\n') + 1).trim();
    return {regions: {...always, dialog: said, last_block: lastBlock}, input: 'absent', body: screen, dialog};
  }

  const {status, notice, lastBlock} = readTranscriptEnd(capture, box.top, layout.transcript);
  const body = lines.slice(0, box.top).join('\n').trimEnd();
  const footer = lines.slice(box.bottom + 1).join('\n');
  return {
    regions: {
      ...always,
      status,
      notice,
      footer,
      above_box: body.slice(body.lastIndexOf('\n') + 1),
      last_block: lastBlock,
    },
    input: readInput(capture, box, layout.box),
    body,
  };
}
