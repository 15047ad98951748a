interface Option {
  /** With no dashes. */
  name: string;
  isLong: boolean;
  value: string | undefined;
}

/** A program's arguments, read as `getopt_long` would. Names come in one text, with spaces between them. */
export class Options {
  readonly given: Option[] = [];
  operands: string[] = [];

  /** `valued` names the options that take a value. With `inFront`, the first operand ends the options. */
  constructor(args: readonly string[], valued = '', {inFront = false} = {}) {
    const names = valued.split(' ');
    for (let index = 0; index < args.length; index += 1) {
      const word = args[index] ?? '';
      const isOption = word.startsWith('-') && word !== '-';
      if (word === '--' || (inFront && !isOption)) {
        this.operands = this.operands.concat(args.slice(word === '--' ? index + 1 : index));
        return;
      }
      if (!isOption) {
        this.operands.push(word);
        continue;
      }
      const option = word.startsWith('--') ? this.#readLong(word) : this.#readCluster(word, names);
      if (option.value === undefined && isOneOf(option, names)) option.value = args[++index];
    }
  }

  has(names: string): boolean {
    const wanted = names.split(' ');
    return this.given.some((option) => isOneOf(option, wanted));
  }

  values(names: string): string[] {
    const wanted = names.split(' ');
    return this.given.flatMap((option) => (isOneOf(option, wanted) ? (option.value ?? []) : []));
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }

  #readLong(word: string): Option {
    const [name, value] = splitPair(word.slice(2));
    const option = {name, isLong: true, value};
    this.given.push(option);
    return option;
  }

  #readCluster(word: string, valued: readonly string[]): Option {
    for (let at = 1; ; at += 1) {
      const name = word.charAt(at);
      const isValued = valued.includes(name);
      const option = {name, isLong: false, value: (isValued && word.slice(at + 1)) || undefined};
      this.given.push(option);
      if (isValued || at === word.length - 1) return option;
    }
  }
}

/** A long option may be cut short. */
function isOneOf({name, isLong}: Option, names: readonly string[]): boolean {
  return name !== '' && names.some((each) => (isLong ? each.length > 1 && each.startsWith(name) : each === name));
}

export function splitPair(text: string): [name: string, value: string | undefined] {
  const at = text.indexOf('=');
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}
