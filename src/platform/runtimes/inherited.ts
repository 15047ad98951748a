import {runtimes} from './index.ts';
import type {Environment} from './runtime.ts';

/** These describe the client's terminal, shell or agent, none of which is the new agent's. */
const NOT_INHERITED = [
  /^(TMUX|TMUX_PANE|STY|TERM|TERM_PROGRAM|TERM_PROGRAM_VERSION|COLUMNS|LINES)$/,
  /^HERDR_(ENV|SESSION|(CLIENT_)?SOCKET_PATH|BIN_PATH|(WORKSPACE|TAB|PANE)_ID)$/,
  /^(_|PWD|OLDPWD|SHLVL|IFS|OPTIND|PPID|UID|EUID|SHELLOPTS|BASHOPTS|BASH_VERSINFO)$/,
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|AUTHOR_DATE)$/,
  /^CACO_(AGENT_ID|PROJECT|NODE|GOAL|BRIEF|RESULT_DIR|FRIENDS_DIR|PORT|TOKEN|RUN_ID|RUN_DIR|LANDING_ID|PROFILE_\w+)$/,
  /^CACO_(ROLE|BEAD|CHILD|PARENT_ID|ORCHESTRATE|STAND_\w+)$/,
];
const CHILD_MARKERS = new Set(Object.values(runtimes).flatMap(({childMarkers}) => childMarkers));

export function inheritedFrom(client: Environment): Environment {
  const passes = ([name, value]: [string, string]) =>
    /^[A-Za-z_]\w*$/.test(name) &&
    !value.includes('\0') &&
    !CHILD_MARKERS.has(name) &&
    !NOT_INHERITED.some((pattern) => pattern.test(name));
  return Object.fromEntries(Object.entries(client).filter(passes));
}
