import {findDialog, type Dialogs} from '../dialogs.ts';

const dialogs: Dialogs = {
  inputBox: /^─.*\n›/m,
  keyHints: /enter(\/esc)? (to )?(confirm|continue|submit)|esc to cancel|r retry/i,
  questions: {
    '1. Trust and continue': 'whether to trust this folder',
    'Sign in with ChatGPT': 'how to log in',
    'Skip until next version': 'whether to update',
    'Try new model': 'whether to try a new model',
    'Trust all and continue': 'whether to trust new or changed hooks',
    'Always use current directory': 'which folder to work in',
    'This conversation is open in another app': 'what to do about a conversation that is open elsewhere',
  },
};

export function questionOnScreen(screen: string): string | undefined {
  return findDialog(screen, dialogs);
}
