import {homedir} from 'node:os';
import {suggestionTypes} from '../../../daemon-client/records/suggestion.ts';
import {whyDenied} from '../../platform/guard/deny/judge.ts';
import type {Below} from './below.ts';
import type {ItemRow} from './rows.ts';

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

/** What an item of an unknown type holds need not be shell text. It is invalid, and never runs. */
export function denialOf({type, command}: ItemRow, cwd: string, judge: Backstop): string | undefined {
  return command && suggestionTypes.some((known) => known === type) ? judge(command, cwd) : undefined;
}
