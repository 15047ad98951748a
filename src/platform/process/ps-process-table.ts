import {basename} from 'node:path';
import {execa} from 'execa';
import {stateOfLetter, type ProcessTable} from './process-table.ts';

const ROW = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(\w+\s+\w+\s+\d+\s+[\d:]+\s+\d+)\s+(.*)$/;

/** For macOS, which has no /proc. `ps` shows no open files, so only the variable marks a detached process. */
export const psProcessTable: ProcessTable = {
  async states(pids) {
    const {stdout} = await execa('ps', ['-A', '-o', 'pid=,stat='], {timeout: 10_000});
    const rows = [...stdout.matchAll(/(\d+) +(\S)/g)].map(
      ([, pid, letter = '']) => [Number(pid), stateOfLetter(letter)] as const,
    );
    return new Map(rows.filter(([pid]) => pids.includes(pid)));
  },

  async startOf(pid) {
    // It exits with 1 if there is no such process.
    const {stdout, exitCode, shortMessage} = await execa('ps', ['-o', 'stat=,lstart=', '-p', String(pid)], {
      ...{env: {LC_ALL: 'C', TZ: 'UTC'}, timeout: 10_000, reject: false},
    });
    if (exitCode !== 0 && exitCode !== 1) throw new Error(shortMessage);
    return /^\s*[^Z\s]\S*\s+(.*\d)/.exec(stdout)?.[1];
  },

  async read({variable}) {
    const withEnvironment = process.platform === 'darwin' ? '-E' : 'e';
    const {stdout} = await execa('ps', [withEnvironment, '-A', '-ww', '-o', 'pid=,ppid=,stat=,lstart=,command='], {
      env: {LC_ALL: 'C'},
      timeout: 10_000,
    });
    return stdout.split('\n').flatMap((line) => {
      const [, pid, parent, state = 'Z', startedAt = '', command = ''] = ROW.exec(line) ?? [];
      if (state.startsWith('Z')) return [];
      const [frozen, marked] = [state.startsWith('T'), command.includes(variable)];
      const name = basename(command.split(' ')[0] ?? '');
      return {pid: Number(pid), name, parent: Number(parent), session: undefined, startedAt, frozen, marked};
    });
  },
};
