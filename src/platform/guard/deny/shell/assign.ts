import type {Assignment} from 'unbash';
import type {Expander} from './expand.ts';
import {BREAK, derivedFrom} from './marks.ts';
import type {Shell} from './shell.ts';

/** Other programs run what these hold. */
const HOLDS_COMMAND =
  /^((GIT_|GIT_SEQUENCE_)?EDITOR|VISUAL|(GIT_|MAN)?PAGER|GIT_SSH_COMMAND|GIT_EXTERNAL_DIFF|PROMPT_COMMAND)$/;

/** Among the variables, the name of the one that says that another is exported. */
export const exportOf = (name: string) => ` export ${name}`;

export function assignedValue({name, value, append, index}: Assignment, shell: Shell, expander: Expander): string {
  const isArray = value.type === 'ArrayValue';
  const text = isArray ? value.elements.flatMap((word) => expander.fields(word)).join(BREAK) : expander.text(value);
  if (index) return derivedFrom(expander.text(index), text);
  const before = append ? shell.variables.get(name) : undefined;
  return before ? shell.spendOn(before + (isArray ? BREAK : '') + text) : text;
}

export function assign(name: string, value: string, shell: Shell): void {
  judgeValue(name, value, shell);
  shell.variables.set(name, value);
}

/** Runs one command with some variables exported to it. */
export function withVariables(pairs: readonly (readonly [string, string])[], shell: Shell, act: () => string): string {
  for (const [name, value] of pairs) judgeValue(name, value, shell);
  return shell.variables.during([...pairs, ...pairs.map(([name]) => [exportOf(name), 'yes'] as const)], act);
}

/** For a new shell, which has only those variables that were exported. */
export function forgetUnexported(shell: Shell): void {
  const {variables, place} = shell;
  const names = variables.assignedNames();
  shell.spend(names.length);
  for (const name of names) {
    const isInherited = ['HOME', 'PWD', 'CACOPHONY_DIR'].includes(name) || place.environment?.[name] !== undefined;
    const isExported = isInherited || variables.all(exportOf(name)).some(Boolean);
    if (/^\w+$/.test(name) && !isExported) variables.set(name, undefined);
  }
}

function judgeValue(name: string, value: string, shell: Shell): void {
  if (HOLDS_COMMAND.test(name)) shell.leniently(() => shell.runText(value, undefined));
}
