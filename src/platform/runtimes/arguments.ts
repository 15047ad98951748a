/** Whether the operator's arguments hold one of these flags, as `--flag` or `--flag=value`. */
export function hasFlag(args: readonly string[], ...flags: string[]): boolean {
  return args.some((arg) => flags.some((flag) => arg === flag || arg.startsWith(`${flag}=`)));
}

/**
 * The arguments that end a command line with a first prompt. `--` keeps it from being read as a flag or as the value of
 * one, but the CLIs still act on a leading `/`, `!` or `@`, so such a prompt gets a plain word in front.
 */
export function promptArguments(prompt: string): string[] {
  if (prompt.trim() === '') return [];
  return ['--', /^\s*[/!@]/.test(prompt) ? `Task: ${prompt}` : prompt];
}
