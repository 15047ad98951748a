import {homedir} from 'node:os';
import {whyDenied} from '../../platform/guard/deny/judge.ts';
import type {Below} from './below.ts';

/** Why the deny list refuses some shell text that would run in a folder. */
export type Backstop = (command: string, cwd: string | undefined) => string | undefined;

/** No variable is taken as known: the one who runs an item may have another shell than the one who looked at it. */
export function backstop({stateFolder, config, projects, fleetPids}: Below): Backstop {
  return (command, cwd) => {
    const home = homedir();
    const repositories = projects.all().flatMap(({path}) => path ?? []);
    const place = {cwd: cwd ?? home, home, stateFolder, repositories, fleetPids: fleetPids()};
    return whyDenied(command, place, config.current.guard);
  };
}
