import {basename} from 'node:path';
import type {Call, Rules} from './rule.ts';

const MOST_TRIES = 4;

/** These take words as text or as names, or run them in a container. */
export const mentioners: Rules = {
  'man info help tldr whatis apropos whereis logger say notify-send gh ag ack docker podman kubectl': () => undefined,
};

/** No list of wrappers is whole. If the arguments of any other program spell a telling command, it likely runs that. */
export function unlisted(call: Call): void {
  const {args, shell} = call;
  const starts = [...args.keys()].filter((index) =>
    isTelling(basename(args[index] ?? ''), args[index + 1] ?? '', args[index - 1]),
  );
  for (const start of starts.slice(0, MOST_TRIES)) shell.leniently(() => call.run(args.slice(start)));
}

function isTelling(word: string, next: string, before: string | undefined): boolean {
  if (word === 'rm') return /^-(?=\w*r)\w*f/i.test(next.slice(0, 16));
  if (word === 'sudo') return next !== '' && (before === undefined || before === '--');
  if (/^(ba|z|da)?sh$/.test(word)) return /^-[a-z]{0,4}c$/.test(next);
  return ['git', 'dd', 'caco', 'tmux'].includes(word) || word.startsWith('mkfs.');
}
