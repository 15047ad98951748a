import {Options} from '../options.ts';
import {isStore, lossAt} from '../protected-paths.ts';
import {isKnown, mayBeCode, replaceUnknown} from '../shell/marks.ts';
import type {Call, Rules} from './rule.ts';

const LONGEST_PATH = 4096;

/** What `find` prints for all that lies in a folder. Deleting each of those is a recursive delete. */
export const EVERYTHING_BELOW = '/**';

export const deletes: Rules = {
  'rm grm srm unlink': remove,
  'rimraf trash trash-put del-cli': (call) =>
    new Options(call.args).operands.forEach((path) => judgeDelete(path, call)),
  rsync: (call) => {
    const options = new Options(call.args, 'e f exclude include filter rsh exclude-from');
    const deletes = options.given.some(({name}) => name.startsWith('del') && !name.startsWith('delay'));
    const target = options.operands.at(-1) ?? '';
    // Without a slash at its end, a source goes into a folder of its own name.
    const fills = options.operands.slice(0, -1).some((source) => /(^|\/)\.?$/.test(source));
    if (deletes && fills && !options.has('n dry-run') && !/^[^/]*:/.test(target)) judgeDelete(`${target}/`, call);
  },
};

function remove(call: Call): string {
  const options = new Options(call.args);
  const isRecursive = options.has('r R recursive') || options.given.some(({name}) => !isKnown(name));
  // An unknown word may be `-r`. That matters only beside a path that is known to matter.
  const mayBeRecursive = options.operands.some((word) => mayBeCode(word.charAt(0)));
  for (const path of options.operands) {
    if (isRecursive || path.endsWith(EVERYTHING_BELOW) || (mayBeRecursive && isKnown(path))) judgeDelete(path, call);
    else if (isKnown(path) && isStore(call.shell.path(path), call.shell)) call.refuse("deletes Caco's store");
  }
  return '';
}

/** Refuses to delete everything at a path, if too much would be lost. */
export function judgeDelete(written: string, call: Call): void {
  if (written === '') return;
  // An unknown name below a known folder may be any name, or none.
  const path = call.shell.path(written);
  const pattern = replaceUnknown(path, '*') + (/\/\.?$/.test(written) && path !== '/' ? '/*' : '');
  const isUnknown =
    !path.startsWith('/') || path.length > LONGEST_PATH || (!isKnown(written) && written.includes('..'));
  call.shell.spend(5 + path.length / 16);
  const loss = isUnknown ? undefined : lossAt(pattern, call.shell);
  if (loss && isKnown(path)) call.refuse(`deletes ${loss}`);
  else if (loss || isUnknown) call.doubt('the path that it deletes is not known until it runs', 'spell the path out');
}
