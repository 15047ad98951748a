import {builtins} from './builtins.ts';
import {deletes} from './deletes.ts';
import {disks} from './disks.ts';
import {downloads} from './downloads.ts';
import {finders} from './find.ts';
import {fleet} from './fleet.ts';
import {git} from './git.ts';
import {interpreters} from './interpreters.ts';
import {kills} from './kills.ts';
import {machine} from './machine.ts';
import {printers} from './printers.ts';
import {privileges} from './privileges.ts';
import type {Rule} from './rule.ts';
import {runners} from './runners.ts';
import {shells} from './shells.ts';
import {tmux} from './tmux.ts';
import {mentioners, unlisted} from './unlisted.ts';
import {wrappers} from './wrappers.ts';

const GROUPS = [
  ...[builtins, printers, wrappers, runners, shells, interpreters, downloads, finders, mentioners],
  ...[privileges, git, deletes, disks, kills, machine, fleet, tmux],
];

const RULES = new Map(
  GROUPS.flatMap((group) => Object.entries(group)).flatMap(([names, rule]) =>
    names.split(' ').map((name) => [name, rule] as const),
  ),
);

/** A program also goes by such names as `python3.12`, `mkfs.ext4`, `newfs_apfs`, `git-push` and `rimraf@5`. */
export function ruleFor(name: string): Rule {
  const family =
    /^(mkfs|newfs|git)[._-]/.exec(name)?.[1] ?? /^([a-z-]+?)-?(?:\d[\d.]*|@.*|\.exe|\.[cm]?js)$/.exec(name)?.[1];
  return RULES.get(name) ?? RULES.get(family ?? '') ?? unlisted;
}
