import type {Printers} from './result.ts';
import {table} from './table.ts';

export const gitPrinters: Printers = {
  'git.clone'({project, path, branch, sparse, checks}) {
    const cone = sparse.length > 0 ? `, with only ${sparse.join(', ')}` : '';
    const proofs = table(checks.map(({name, status, detail}) => [name, status, detail]));
    return `Cloned ${project} into ${path}, on ${branch}${cone}.\n${proofs}`.trimEnd();
  },
};
