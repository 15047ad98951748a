import {dirname, join} from 'node:path';
import {
  forEachChild,
  type HereDoc,
  type ProcessSubstitutionPart,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import {expandBraces} from './braces.ts';
import {ACTIVE, BREAK, QUOTES, SOME_NUMBER, UNKNOWN} from './marks.ts';
import {expandParameter, parameter} from './parameters.ts';
import type {Input, Shell} from './shell.ts';

const TILDE_PREFIX = new RegExp(`(?<=^|^\\w{1,64}=)${ACTIVE['~']}([\\w.+-]*)(?=/|$)`);

/** Expands words as the shell would, and judges every substitution in them. Patterns are left as they are. */
export class Expander {
  readonly #shell: Shell;
  readonly #stdin: Input;

  constructor(shell: Shell, stdin: Input) {
    this.#shell = shell;
    this.#stdin = stdin;
  }

  /** The arguments that a word becomes. */
  fields(word: Word): string[] {
    const fields = expandBraces(this.#marked(word, true), this.#shell).flatMap((each) => each.split(BREAK));
    this.#shell.spend(fields.length / 4);
    return fields.filter(Boolean).map((field) => this.#finished(field));
  }

  /** A word where the shell splits nothing, as in an assignment. */
  text(word: Word): string {
    return this.#unsplit(word).replaceAll(BREAK, ' ');
  }

  hereDocument({body, delimiter, operator}: HereDoc): string {
    const literal = delimiter?.quoted ? body.text : body.text.replace(/\\\n|\\([$`\\])/g, '$1');
    const text = body.parts?.map((part) => this.#part(part, false)).join('') ?? this.#shell.spendOn(literal);
    return (operator === '<<-' ? text.replace(/^\t+/gm, '') : text).replaceAll(BREAK, ' ');
  }

  /** For arithmetic and tests, whose values do not matter. */
  judgeInside(node: SyntaxNode): void {
    forEachChild(node, (child) => {
      if (child.type === 'CommandExpansion' || child.type === 'ArithmeticCommandExpansion') this.#output(child);
      else if (child.type === 'ProcessSubstitution') this.#pipeFor(child);
      else this.#shell.deeper(() => this.judgeInside(child));
    });
  }

  #unsplit(word: Word): string {
    return this.#finished(this.#marked(word, false).replace(/[\ufdd5-\ufdd7]/g, unmarked));
  }

  #marked({parts, text}: Word, splits: boolean): string {
    return parts ? this.#unquoted(parts, splits) : this.#shell.spendOn(marked(text));
  }

  #unquoted(parts: readonly WordPart[], splits: boolean): string {
    const texts = parts.map((part) => {
      if (part.type === 'Literal') return this.#shell.spendOn(marked(part.text));
      if (part.type === 'BraceExpansion') {
        return part.parts ? ACTIVE['{'] + this.#unquoted(part.parts, splits) + ACTIVE['}'] : marked(part.text);
      }
      // With no elements, `"$@"` is no argument at all.
      const isQuoted = /Quoted|Locale/.test(part.type) && !/^"\$(@|\{(@|\w+\[@\])\})"$/.test(part.text);
      return (isQuoted ? QUOTES : '') + this.#part(part, splits);
    });
    return texts.join('');
  }

  #part(part: WordPart, splits: boolean): string {
    const value = this.#shell.spendOn(this.#shell.deeper(() => this.#value(part)));
    if (!splits || !/^(Simple|Parameter|Command)Expansion$/.test(part.type)) return value;
    const separators = new Set(this.#shell.spendOn(this.#shell.variables.get('IFS') ?? ' \t\n'));
    return value.replace(/[\0-\x7f]/g, (character) => (separators.has(character) ? BREAK : character));
  }

  #value(part: WordPart): string {
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
        return part.value;
      case 'AnsiCQuoted':
        return part.value.split('\0', 1).join('');
      case 'DoubleQuoted':
      case 'LocaleString':
        return part.parts.map((inner) => this.#part(inner, false)).join('');
      case 'SimpleExpansion':
        return parameter(part.text.slice(1), this.#shell) ?? UNKNOWN;
      case 'ParameterExpansion':
        // zsh's `${(e)…}` and the like may hold anything.
        if (part.operation?.type === 'Unknown' && /\$\(|`/.test(part.text)) {
          this.#shell.doubt('an expansion in it is not one of bash', 'spell it out');
        }
        return expandParameter(part, this.#shell, (word) => this.#unsplit(word));
      case 'CommandExpansion':
        return this.#output(part);
      case 'ProcessSubstitution':
        return this.#pipeFor(part);
      default:
        this.judgeInside(part);
        return part.type === 'ArithmeticExpansion' ? SOME_NUMBER : part.text;
    }
  }

  #output({script}: Pick<ProcessSubstitutionPart, 'script'>, stdin = this.#stdin): string {
    return this.#shell.subshell(() => this.#shell.runScript(script, stdin)).trimEnd();
  }

  #pipeFor(part: ProcessSubstitutionPart): string {
    const {files, readers} = this.#shell;
    const path = `/dev/fd/${100 + files.size}`;
    files.set(path, '');
    if (part.operator === '<') files.set(path, `${this.#output(part)}\n`);
    else readers.push(() => this.#output(part, files.get(path) || UNKNOWN));
    return path;
  }

  #finished(field: string): string {
    const withHome = field.includes(ACTIVE['~'])
      ? field.replace(TILDE_PREFIX, (_, user: string) => this.#home(user))
      : field;
    return withHome.replaceAll(ACTIVE['~'], '~').replaceAll(QUOTES, '');
  }

  #home(user: string): string {
    const {variables, place} = this.#shell;
    const variable = {'': 'HOME', '+': 'PWD', '-': 'OLDPWD'}[user];
    if (typeof variable === 'string') return variables.get(variable) ?? (user ? UNKNOWN : place.home);
    return join(place.home.endsWith(`/${user}`) ? dirname(place.home) : '/home', user);
  }
}

/** Unquoted text with its backslashes taken out, and a mark for each character that still has a meaning. */
function marked(text: string): string {
  return text.replace(/\\\n|\\([^])|[{,}~]/g, (found, escaped?: string) =>
    found.length > 1 ? (escaped ?? '') : ACTIVE[found as keyof typeof ACTIVE],
  );
}

function unmarked(mark: string): string {
  return Object.entries(ACTIVE).find(([, each]) => each === mark)?.[0] ?? mark;
}
