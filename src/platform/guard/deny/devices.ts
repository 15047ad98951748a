import {isKnown} from './shell/marks.ts';
import type {Shell} from './shell/shell.ts';

/** Disks go by too many names to list, so every device counts as one but these. */
const HARMLESS =
  /^\/dev\/(null|zero|full|u?random|std(in|out|err)|console|tty\w*|cu\.[\w.-]+|(fd|pts|shm|tcp|udp|mqueue)(\/.*)?)$/s;

/** Whether writing to this path would write to a disk, or to the kernel's own switches. */
export function diskAt(written: string, shell: Shell): boolean {
  const isDisk = (path: string) => (path.startsWith('/dev/') && !HARMLESS.test(path)) || path === '/proc/sysrq-trigger';
  const path = shell.path(written);
  if (path.startsWith('/dev/')) return isDisk(path);
  return isDisk(path) || (isKnown(path) && shell.disk.has(path) && isDisk(shell.disk.real(path)));
}
