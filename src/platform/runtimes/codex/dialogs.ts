import {findDialog, type Dialog} from '../dialogs.ts';

const INPUT_BOX = /^─.*\n›/m;

const dialogs: Dialog[] = [{question: 'whether to trust this folder', shows: ['1. Trust and continue']}];

export function openingQuestion(screen: string): string | undefined {
  return findDialog(screen, dialogs, INPUT_BOX);
}
