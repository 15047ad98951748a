import {findDialog, type Dialog} from '../dialogs.ts';

const INPUT_BOX = /%\/\d+k/;

const dialogs: Dialog[] = [{question: 'whether to trust this folder', shows: ['Trust project folder?']}];

export function openingQuestion(screen: string): string | undefined {
  return findDialog(screen, dialogs, INPUT_BOX);
}
