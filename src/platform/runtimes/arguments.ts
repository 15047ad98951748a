/** Whether the operator's arguments hold one of these flags, as `--flag` or `--flag=value`. */
export function hasFlag(args: readonly string[], ...flags: string[]): boolean {
  return args.some((arg) => flags.includes(splitFlag(arg).flag));
}

/** Takes these flags out of the operator's arguments, each with its value if it has one. */
export function takeFlags(args: readonly string[], ...flags: string[]): {values: string[]; rest: string[]} {
  const values: string[] = [];
  const rest: string[] = [];
  let wantsValue = false;
  for (const arg of args) {
    const {flag, value} = splitFlag(arg);
    const taken = flags.includes(flag);
    if (wantsValue && !looksLikeFlag(arg)) values.push(arg);
    else if (!taken) rest.push(arg);
    else if (value !== undefined) values.push(value);
    wantsValue = taken && value === undefined;
  }
  return {values, rest};
}

function splitFlag(arg: string): {flag: string; value?: string} {
  const at = arg.indexOf('=');
  return at < 0 ? {flag: arg} : {flag: arg.slice(0, at), value: arg.slice(at + 1)};
}

function looksLikeFlag(arg: string): boolean {
  return /^--?[a-z]/i.test(arg);
}

/**
 * The end of a command line: the operator's arguments, then the first prompt. `--` keeps the prompt from being read as a
 * flag or a flag's value, but the CLIs still act on a leading `/`, `!` or `@`, so such a prompt gets a plain word in
 * front. So does one that matches `ownCommands`, by which a CLI names what else it would act on.
 */
export function withPrompt(args: readonly string[], prompt: string, ownCommands?: RegExp): string[] {
  if (args.includes('--'))
    throw new Error("An agent's arguments cannot hold `--`: what follows it would replace the goal");
  if (prompt.trim() === '') return [...args];
  const readsAsCommand = /^\s*[/!@]/.test(prompt) || ownCommands?.test(prompt);
  return [...args, '--', readsAsCommand ? `Task: ${prompt}` : prompt];
}
