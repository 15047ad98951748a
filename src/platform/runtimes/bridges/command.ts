import type {Traits} from '../traits/traits.ts';
import {gap, hookKeys, hooksForClaudeOnly, serverKeys} from './unenforced.ts';

export function unenforced(traits: Traits): string[] {
  const {thinking, permissionMode, tools, disallowedTools} = traits;
  const keys = [thinking && 'thinking', permissionMode && 'permissionMode', tools && 'tools'];
  if (disallowedTools.length > 0) keys.push('disallowedTools');
  return [
    ...gap(
      [...keys, ...serverKeys(traits), ...hookKeys(traits, 'before_tool', 'after_tool')],
      'a command has no model or tools',
    ),
    ...hooksForClaudeOnly(traits),
  ];
}
