import {parse, type AndOr, type Command, type PipelineNode, type Word, type WordPart} from 'unbash';
import {shellQuote} from '../process/shell-quote.ts';

const LONGEST_COMMAND = 4096;

/**
 * Shell text in one standard spelling, so that two texts are equal exactly when they run the same words. It gives
 * nothing for text whose words are not known until it runs, or that is more than plain commands joined by operators.
 */
export function plainCommand(text: string): string | undefined {
  if (text.length > LONGEST_COMMAND) return undefined;
  const {commands, errors} = parse(text);
  if (errors?.length || commands.length === 0) return undefined;
  const statements = commands.map(({command, background}) => (background ? undefined : spell(command)));
  return statements.includes(undefined) ? undefined : statements.join('; ');
}

/** The words of text that is one plain command: no operator, redirection, assignment or expansion. */
export function plainWords(text: string): string[] | undefined {
  const {commands, errors} = parse(text);
  const [{command, background} = {}, other] = commands;
  if (errors?.length || other || background || command?.type !== 'Command' || command.prefix.length > 0)
    return undefined;
  const words = [command.name, ...command.suffix].map((part) =>
    part?.type === 'Word' && spellWord(part) !== undefined ? part.value : undefined,
  );
  return words.every((word) => word !== undefined) ? words : undefined;
}

function spell(node: PipelineNode | AndOr): string | undefined {
  if (node.type === 'Command') return spellCommand(node);
  if (node.type !== 'AndOr' && (node.type !== 'Pipeline' || node.prefixes.length > 0)) return undefined;
  return joined(node.commands.flatMap((part, index) => [...node.operators.slice(index - 1, index), spell(part)]));
}

function spellCommand({prefix, name, suffix}: Command): string | undefined {
  const parts = [...prefix, name, ...suffix].map((part) => {
    if (part?.type === 'Word') return spellWord(part);
    if (part?.type === 'Assignment' && part.value.type === 'Word' && !part.append && !part.index) {
      const value = spellWord(part.value);
      return value && `${part.name}=${value}`;
    }
    if (part?.type !== 'Redirect' || !part.target || part.descriptor?.type === 'FileDescriptorVariable')
      return undefined;
    const target = spellWord(part.target);
    return target && `${part.descriptor?.value ?? ''}${part.operator}${target}`;
  });
  return joined(parts);
}

function spellWord({text, value, parts = []}: Word): string | undefined {
  // The parser leaves `~` as it is, and the shell does not.
  const mayExpand = /(^|[=:])~/.test(text);
  return !mayExpand && parts.every(isLiteral) ? shellQuote(value) : undefined;
}

function isLiteral(part: WordPart): boolean {
  return (
    part.type === 'Literal' ||
    part.type === 'SingleQuoted' ||
    (part.type === 'DoubleQuoted' && part.parts.every(isLiteral))
  );
}

function joined(parts: readonly (string | undefined)[]): string | undefined {
  return parts.includes(undefined) ? undefined : parts.join(' ');
}
