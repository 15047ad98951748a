import type {AndOr, For, If, Pipeline, Select, Statement, SyntaxNode} from 'unbash';
import {Expander} from './expand.ts';
import {settleFolder} from './folder.ts';
import {defineFunction} from './functions.ts';
import {BREAK, derivedFrom, UNKNOWN} from './marks.ts';
import {ARGUMENTS} from './parameters.ts';
import {redirected} from './redirects.ts';
import type {Input, Shell} from './shell.ts';
import {runCommand} from './simple-command.ts';
import {Undecided} from './variables.ts';

const MOST_REPEATS = 500;
const STEPS_A_RETRY = 10;
const READS_VARIABLES = /^(Command|Redirected|For|Select|Case|ArithmeticFor|TestCommand|ArithmeticCommand)$/;

/** Judges every command that a node may run, and gives what it would print. */
export function walk(node: SyntaxNode, shell: Shell, stdin: Input): string {
  if (!READS_VARIABLES.test(node.type)) return follow(node, shell, stdin);
  const {variables, readers} = shell;
  const waiting = readers.length;
  try {
    const attempt = () => {
      const output = follow(node, shell, stdin);
      for (const read of readers.splice(waiting)) read();
      return output;
    };
    return oneOf(variables.either([attempt]));
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    readers.length = waiting;
    const ways = error.values.map((value) => () => {
      shell.spend(STEPS_A_RETRY);
      variables.set(error.variable, value);
      return shell.run(node, stdin);
    });
    return oneOf(variables.either(ways));
  }
}

function follow(node: SyntaxNode, shell: Shell, stdin: Input): string {
  const run = (inner: SyntaxNode) => shell.run(inner, stdin);
  const expander = new Expander(shell, stdin);
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return node.commands.map((each) => shell.spendOn(runStatement(each, shell, stdin))).join('');
    case 'Command':
      return runCommand(node, shell, stdin);
    case 'Pipeline':
      return runPipeline(node, shell, stdin);
    case 'AndOr':
      return runAndOr(node, shell, stdin);
    case 'If':
      return runIf(node, shell, stdin);
    case 'For':
    case 'Select':
      return runFor(node, shell, stdin);
    case 'While':
      return run(node.clause) + repeat(shell, () => run(node.body) + run(node.clause));
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) expander.judgeInside(part);
      return repeat(shell, () => run(node.body));
    case 'Case':
      for (const word of [node.word, ...node.items.flatMap(({pattern}) => pattern)]) expander.text(word);
      // Not as alternatives, since `;&` goes on into the next.
      return node.items.map(({body}) => perhaps(shell, () => run(body))).join('');
    case 'BraceGroup':
      return run(node.body);
    case 'Subshell':
      return shell.subshell(() => run(node.body));
    case 'Coproc':
      return forked(shell, () => shell.run(node.body, UNKNOWN));
    case 'Redirected':
      shell.written = shell.source.slice(node.pos, node.end);
      return redirected(node.redirects, shell, stdin, (input) => shell.run(node.command, input));
    case 'Function':
      defineFunction(node, shell);
      return '';
    default:
      expander.judgeInside(node);
      return '';
  }
}

function runStatement({command, background}: Statement, shell: Shell, stdin: Input): string {
  const output = background ? forked(shell, () => shell.run(command, stdin)) : shell.run(command, stdin);
  settleFolder(shell, command.type === 'AndOr' && command.operators.includes('||'));
  return output;
}

function runPipeline({commands}: Pipeline, shell: Shell, stdin: Input): string {
  const [only] = commands;
  if (commands.length <= 1) return only ? shell.run(only, stdin) : '';
  const stage = (input: Input, command: SyntaxNode) => forked(shell, () => shell.run(command, input));
  return commands.reduce(stage, stdin) ?? '';
}

/** What follows `&&` runs only after all before it, so it sees their assignments as certain. */
function runAndOr({commands, operators}: AndOr, shell: Shell, stdin: Input): string {
  const chains: SyntaxNode[][] = [];
  commands.forEach((command, index) =>
    operators[index - 1] === '&&' ? chains.at(-1)?.push(command) : chains.push([command]),
  );
  const runChain = ([first, ...others]: SyntaxNode[]) => {
    const start = first ? shell.run(first, stdin) : '';
    const rest = () => others.map((command) => shell.spendOn(shell.run(command, stdin))).join('');
    return start + shell.variables.either([rest, () => '']).join('');
  };
  const [first = [], ...others] = chains;
  const outputs = [
    runChain(first),
    ...others.map((chain) => shell.variables.either([() => runChain(chain), () => '']).join('')),
  ];
  return oneOf(outputs.filter(Boolean));
}

function runIf(node: If, shell: Shell, stdin: Input): string {
  const branches = [node, ...node.elif];
  const tests = branches.map(({clause}) => shell.run(clause, stdin)).join('');
  const bodies = [...branches.map(({then}) => then), node.else];
  return tests + oneOf(shell.variables.either(bodies.map((body) => () => (body ? shell.run(body, stdin) : ''))));
}

function runFor({name, wordlist, body}: For | Select, shell: Shell, stdin: Input): string {
  const expander = new Expander(shell, stdin);
  const values =
    wordlist?.flatMap((word) => expander.fields(word)) ?? (shell.variables.get(ARGUMENTS) ?? UNKNOWN).split(BREAK);
  const outer = shell.repeats;
  const isShort = values.length > 0 && values.length * outer <= MOST_REPEATS;
  const rounds = isShort
    ? values.map((value) => [value])
    : [[...new Set(values.length > 0 ? values : [UNKNOWN])].slice(0, MOST_REPEATS)];
  shell.repeats *= rounds.length;
  const outputs = rounds.map((round) => {
    shell.variables.set(name.value, ...round);
    return shell.spendOn(shell.run(body, stdin));
  });
  shell.repeats = outer;
  return outputs.join('');
}

/** The second round sees what the first has assigned. */
function repeat(shell: Shell, round: () => string): string {
  return perhaps(shell, round) + perhaps(shell, round);
}

function perhaps(shell: Shell, act: () => string): string {
  return oneOf(shell.variables.either([act, () => '']));
}

function forked(shell: Shell, act: () => string): string {
  shell.forks += 1;
  const output = shell.subshell(act);
  shell.forks -= 1;
  return output;
}

function oneOf(outputs: readonly string[]): string {
  return new Set(outputs).size > 1 ? derivedFrom(outputs.join('')) : (outputs[0] ?? '');
}
