import {basename, join} from 'node:path';
import {diskAt} from '../devices.ts';
import {Options, splitPair} from '../options.ts';
import {derivedFrom, mayBeCode} from '../shell/marks.ts';
import {readFile, writeFile} from '../shell/redirects.ts';
import {EVERYTHING_BELOW, judgeDelete} from './deletes.ts';
import {setsId} from './privileges.ts';
import type {Call, Rule, Rules} from './rule.ts';

const WRITES = 'writes to a disk';

/** A tool for disks, which only looks at them if one of its words fits. */
const looksOnlyWith =
  (looks: RegExp): Rule =>
  (call) => {
    if (!call.args.some((word) => looks.test(word) || /^--(help|version)$/.test(word))) call.refuse(WRITES);
  };

const changesWith =
  (changes: RegExp): Rule =>
  (call) => {
    if (call.args.some((word) => changes.test(word))) call.refuse(WRITES);
  };

export const disks: Rules = {
  'mkfs newfs mke2fs mkdosfs mkntfs mkswap wipefs blkdiscard pvcreate pvremove vgremove lvremove cfdisk':
    looksOnlyWith(/^-[hV]$/),
  'fdisk sfdisk gdisk sgdisk': looksOnlyWith(/^(-l|--list|--print|--dump)$/),
  parted: changesWith(/^(mk|rm$|resize|set$|name$|rescue)/),
  diskutil: changesWith(/^(erase|zero|random|secureErase|partition|reformat|delete)/i),
  'cryptsetup nvme zpool mdadm hdparm': changesWith(
    /^(luksFormat|luksErase|erase|format|sanitize|destroy|--(zero-|security-erase|create))/,
  ),
  badblocks: changesWith(/^-\w*w/),
  'dd gdd dcfldd dc3dd': dd,
  'cp gcp mv install ln ddrescue': copy,
  'shred truncate wipe fallocate': (call) => {
    for (const file of new Options(call.args, 'n s l size').operands) {
      if (diskAt(file, call.shell)) call.refuse(WRITES);
      if (file.endsWith(EVERYTHING_BELOW)) judgeDelete(file, call);
    }
  },
};

function dd(call: Call): string {
  const {shell, stdin} = call;
  const settings = call.args.map(splitPair);
  const content = readFile(new Map(settings).get('if') ?? '-', shell, stdin) ?? derivedFrom();
  for (const [name, file] of settings) {
    if (mayBeCode(name) || (name === 'of' && mayBeCode(file?.charAt(0) ?? ''))) {
      call.doubt('the file that it writes is not known until it runs', 'spell the path out');
    }
    if (name !== 'of' || file === undefined) continue;
    if (diskAt(file, shell)) call.refuse(WRITES);
    writeFile(file, content, shell);
  }
  return content;
}

/** A copy of a download is still one. */
function copy(call: Call): string {
  const {name, shell} = call;
  const options = new Options(call.args, 't m o g S target-directory mode');
  if (name === 'install' && options.values('m mode').some(setsId))
    call.refuse('raises privileges: it sets the setuid or setgid bit');
  const sources = [...options.operands];
  const target = options.value('t target-directory') ?? (name === 'ddrescue' ? sources[1] : sources.pop());
  if (target === undefined) return '';
  if (diskAt(target, shell)) call.refuse(WRITES);
  for (const source of sources) {
    if (name === 'mv' && target === '/dev/null') judgeDelete(source, call);
    const content = readFile(source, shell, call.stdin);
    if (content) for (const copied of [target, join(target, basename(source))]) writeFile(copied, content, shell);
  }
  return '';
}
