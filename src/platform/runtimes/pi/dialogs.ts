import {findDialog, type Dialogs} from '../dialogs.ts';

const dialogs: Dialogs = {
  inputBox: /^─.*\n *\n─/m,
  keyHints: /↑↓ navigate|press any key to continue/i,
  questions: {
    'Do not trust (this session only)': 'whether to trust this folder',
    'Share anonymous usage data': 'whether to share usage data',
  },
};

/** Once pi has started, its status lines stay under a dialog. */
const FOOTER = /(?<=─\n)[^─]*$/;

export function questionOnScreen(screen: string): string | undefined {
  return findDialog(screen.replace(FOOTER, ''), dialogs);
}
