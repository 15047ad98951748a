import {findDialog, type Dialogs} from '../dialogs.ts';

const dialogs: Dialogs = {
  inputBox: /^─.*\n❯/m,
  keyHints: /enter to (confirm|continue)|esc to cancel/i,
  questions: {
    'Yes, I trust this folder': 'whether to trust this folder',
    'Light mode (ANSI colors only)': 'which theme to use',
    'Select login method': 'how to log in',
    'Due to prompt injection risks': 'to confirm its security notes',
    'Do you want to use this API key?': 'whether to use the API key in its environment',
    'By proceeding, you accept all responsibility': 'whether to run without permission checks',
    'MCP servers may execute code': "whether to use the project's MCP servers",
    'Yes, allow external imports': 'whether CLAUDE.md may import files from outside the checkout',
    'Continue without these settings': 'what to do about an error in its settings',
    'Yes, set auto mode as my default': 'whether to make auto mode the default',
  },
};

export function questionOnScreen(screen: string): string | undefined {
  return findDialog(screen, dialogs);
}
