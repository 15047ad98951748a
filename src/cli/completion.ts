import type {Field} from '../../daemon-client/catalog/fields.ts';
import {findCommand} from '../../daemon-client/catalog/read-arguments.ts';
import {syntaxOf, type Flag} from '../../daemon-client/catalog/syntax.ts';
import {isRefusal} from '../../daemon-client/errors.ts';
import {currentFolder} from '../platform/process/current-folder.ts';
import {CANDIDATES_COMMAND} from './command-line.ts';
import {commandsBelow} from './help.ts';
import type {Session} from './session.ts';

const BEAD_FIELDS = ['bead', 'depends_on', 'remove_dependency'];
/** Closed beads come last, so they are the ones left out. */
const MOST_BEADS = 1000;

/** Each script asks `caco` itself, so it never goes out of date. */
export const completionScripts = {
  bash: `_caco() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("$(printf %q "$candidate")")
  done < <(caco ${CANDIDATES_COMMAND} "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _caco caco`,
  zsh: `#compdef caco
_caco() {
  local -a candidates
  candidates=(\${(f)"$(caco ${CANDIDATES_COMMAND} "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a candidates || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
compdef _caco caco`,
  fish: `function __caco_candidates
  set -l current (commandline -ct)
  caco ${CANDIDATES_COMMAND} (commandline -opc)[2..-1] "$current" 2>/dev/null
end
complete -c caco -f -a '(__caco_candidates)'`,
};

/** Prints what the last of these words could become. It never starts the daemon. */
export async function printCandidates(words: readonly string[], session: Session): Promise<void> {
  // The shell passes the word as it was typed, with its escapes.
  const current = (words.at(-1) ?? '').replace(/\\(.?)/g, '$1');
  const all = await candidates(words.slice(0, -1), current, session);
  for (const candidate of new Set(all)) if (candidate.startsWith(current)) console.log(candidate);
}

async function candidates(before: readonly string[], current: string, session: Session): Promise<string[]> {
  const nextWords = commandsBelow(before).flatMap(({words}) => words[before.length] ?? []);
  const command = findCommand(before);
  if (!command) return nextWords;

  const {flags, positional} = syntaxOf(command);
  const awaiting = flags.find(({name, placeholder}) => placeholder && `--${name}` === before.at(-1));
  if (awaiting) return valuesOf(awaiting.field, before, session).catch(noneIfRefused);
  if (current.startsWith('-')) return [...flags.map(({name}) => `--${name}`), '--json', '--help'];
  const next = positional[operandCount(before.slice(command.words.length), flags)];
  return [...nextWords, ...(await valuesOf(next, before, session).catch(noneIfRefused))];
}

/** How many of these words are neither a flag nor the value of one. */
function operandCount(words: readonly string[], flags: readonly Flag[]): number {
  const takesValue = (word = '') => flags.some(({name, placeholder}) => placeholder && `--${name}` === word);
  return words.filter((word, index) => !word.startsWith('-') && !takesValue(words[index - 1])).length;
}

function noneIfRefused(error: unknown): string[] {
  if (isRefusal(error)) return [];
  throw error;
}

async function valuesOf(
  field: Field | undefined,
  before: readonly string[],
  {quietClient}: Session,
): Promise<string[]> {
  if (field?.key === 'agent') return (await quietClient.call('agent.list', {all: true})).map(({name}) => name);
  if (field?.key === 'project') return (await quietClient.call('project.list', {})).map(({name}) => name);
  if (field?.choices) return field.choices;

  const project = before.find((_, index) => before[index - 1] === '--project');
  const place = {project, cwd: currentFolder()};
  if (field?.key === 'queue') return (await quietClient.call('bd.status', place)).queues.map(({name}) => name);
  if (field?.key === 'role') return (await quietClient.call('role.list', place)).map(({name}) => name);
  if (!field || !BEAD_FIELDS.includes(field.key)) return [];
  return (await quietClient.call('bd.list', {...place, limit: MOST_BEADS})).map(({id}) => id);
}
