import {keyProblems} from '../../hooks/actions/index.ts';
import {startCockpit, startPicker, type Opening} from '../../hooks/start.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {beginPicking, summaryRows, type PickerStart} from '../../hooks/suggest/inline.ts';
import {BelowPrompt, wholeScreen} from './canvas.ts';
import {lineOf} from './screen-writer.ts';
import {runSession, type Setting} from './session.tsx';
import {Terminal} from './terminal.ts';

export const entry = {open, pick, keyProblems};

/** Runs the cockpit until the operator quits. */
async function open({stateFolder, token, cwd, environment, ...opening}: Setting & Opening): Promise<void> {
  const terminal = new Terminal(wholeScreen);
  const followMouseSetting = () => terminal.useMouse(fleetStore.getState().node?.cockpit.mouse ?? true);
  await runSession(
    terminal,
    {stateFolder, token, cwd, environment},
    {
      async prepare(signal) {
        await startCockpit(opening, signal);
        fleetStore.subscribe(followMouseSetting);
        followMouseSetting();
      },
      begin() {
        terminal.askForColors();
        terminal.askForMargins();
      },
    },
  );
}

/** Runs the picker of suggestions below the prompt. The mouse stays the terminal's, for its scrollback. */
async function pick({start, ...setting}: Setting & {start: PickerStart}): Promise<void> {
  const terminal = new Terminal(new BelowPrompt());
  await runSession(terminal, setting, {
    prepare: startPicker,
    async begin() {
      await beginPicking(start);
      // Not before, or after a quick refusal the terminal's answer would be typed into the shell.
      terminal.askForColors();
    },
  });
  const rows = await summaryRows(terminal.size().width, themeStore.getState());
  terminal.write(rows.map((row) => `${lineOf(row, terminal)}\n`).join(''));
}
