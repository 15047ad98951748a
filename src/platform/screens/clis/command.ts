import type {Dialog} from '../reading.ts';

type PromptShape = Pick<Dialog, 'kind' | 'summary' | 'options'> & {match: RegExp};

const yesOrNo = (yes: string, no: string): Omit<PromptShape, 'match'> => ({
  kind: 'question',
  summary: 'yes or no',
  options: [
    {label: 'Yes', typed: yes},
    {label: 'No', typed: no},
  ],
});

/** How the last line of any program ends when it plainly waits for an answer. */
export const promptShapes: readonly PromptShape[] = [
  {match: /[[(]y ?\/ ?n(?:\/[\w?]{1,12}){0,6}[\])](?: [[(][yn][\])])? ?[?:>]?$/i, ...yesOrNo('y', 'n')},
  {match: /[[(]yes ?\/ ?no(?:\/[\w[\]]{1,16})?[\])](?: [[(](?:yes|no)[\])])? ?[?:>]?$/i, ...yesOrNo('yes', 'no')},
  {
    match: /\b(?:password|passphrase)(?: for .{1,200}| \([^()]{1,60}\))?:$/i,
    kind: 'login',
    summary: 'for a password',
    options: [],
  },
];
