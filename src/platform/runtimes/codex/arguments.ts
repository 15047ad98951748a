import {hasFlag, takeFlags} from '../arguments.ts';

/** Whether the operator's arguments hold one of these flags. Codex also takes `-m name` as `-mname`. */
export function hasCodexFlag(args: readonly string[], ...flags: string[]): boolean {
  return hasFlag(separated(args), ...flags);
}

/** Whether the operator's arguments set a config key that matches, with `-c key=value`. */
export function setsKey(args: readonly string[], key: RegExp): boolean {
  const settings = takeFlags(separated(args), '-c', '--config').values;
  return settings.some((setting) => key.test(setting.replace(/=.*/s, '').trim()));
}

function separated(args: readonly string[]): string[] {
  return args.map((arg) => arg.replace(/^(-[acms])(?=[^=])/, '$1='));
}
