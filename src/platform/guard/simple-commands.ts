import {forEachChild, parse} from 'unbash';

type Node = Parameters<typeof forEachChild>[0];

export interface ShellText {
  /** The words of every command in the text, however deep it lies. */
  commands: string[][];
  /** It sends output to a file, or cannot be parsed, so its commands do not tell all that it does. */
  doesMore: boolean;
}

export function simpleCommands(text: string): ShellText {
  const script = parse(text);
  const found: ShellText = {commands: [], doesMore: Boolean(script.errors?.length)};
  const visit = (node: Node): void => {
    if (node.type === 'Command' && node.name) {
      found.commands.push([
        node.name.value,
        ...node.args.map((word) => (word.type === 'Word' ? word.value : word.text)),
      ]);
    }
    if (node.type === 'Redirect' && node.operator.includes('>')) {
      const target = node.target?.value ?? '';
      found.doesMore ||= target !== '/dev/null' && !(node.operator === '>&' && /^\d$/.test(target));
    }
    forEachChild(node, visit);
  };
  visit(script);
  return found;
}
