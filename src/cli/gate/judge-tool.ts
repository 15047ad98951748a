import {simpleCommands} from '../../platform/guard/simple-commands.ts';
import type {GatedCli} from '../../platform/runtimes/traits/gate.ts';
import {allowanceFor, mayRead} from '../../platform/runtimes/traits/tool-limits.ts';
import {matchesStars} from '../../platform/runtimes/traits/tool-names.ts';
import type {Traits} from '../../platform/runtimes/traits/traits.ts';
import type {Payload} from './tool-calls.ts';

const READERS = ['cat', 'cd', 'find', 'grep', 'head', 'ls', 'nl', 'pwd', 'rg', 'tail', 'wc'];
/** The options with which `find` or `rg` would run a program or write a file. */
const ACTS = /^(-(exec|ok|delete|fprint|fls)|--(pre|hostname-bin)(=|$))/;

/** Why the profile's `tools` and `disallowedTools` refuse a call, if they do. */
export function whyNot(
  {tool_name: tool, tool_input: input}: Payload,
  cli: GatedCli,
  traits: Traits,
): string | undefined {
  const allowance = allowanceFor(tool, traits);
  // Codex has no other way to read a file.
  const readsByShell = tool === 'Bash' && cli === 'codex' && mayRead(traits);
  if (!allowance.offered && !readsByShell) return `The agent's profile does not allow the tool ${tool}.`;
  if (tool !== 'Bash') return undefined;

  const {only, except} = allowance.offered ? allowance : {only: [], except: []};
  const {commands, doesMore} = simpleCommands(typeof input?.command === 'string' ? input.command : '');
  const broken = except.find((pattern) => commands.some((words) => fits(pattern, words)));
  if (broken) return `The agent's profile does not allow Bash(${broken}).`;
  if (!only) return undefined;

  const isAllowed = (words: string[]) => only.some((pattern) => fits(pattern, words)) || (readsByShell && reads(words));
  if (!doesMore && commands.every(isAllowed)) return undefined;
  const allowed = [...only, ...(readsByShell ? [...READERS, 'sed -n'] : [])];
  return `The agent's profile allows only these commands, with no output to a file: ${allowed.join(', ')}.`;
}

/** `git diff *` and the older `git diff:*` both fit a bare `git diff`, and neither fits `git difftool`. */
function fits(pattern: string, words: readonly string[]): boolean {
  const wanted = pattern.replace(/:\*$/, ' *');
  return (
    matchesStars(wanted, words.join(' ')) || (wanted.endsWith(' *') && matchesStars(wanted, `${words.join(' ')} `))
  );
}

function reads([program = '', ...args]: readonly string[]): boolean {
  if (program !== 'sed') return READERS.includes(program) && !args.some((arg) => ACTS.test(arg));
  const [quiet, script = '', ...files] = args;
  return quiet === '-n' && /^[\d,$;p]+$/.test(script) && !files.some((file) => file.startsWith('-'));
}
