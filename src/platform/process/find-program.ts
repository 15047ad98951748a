import which from 'which';

export function findProgram(name: string, environment: {readonly PATH?: string | undefined}): string | undefined {
  if (!environment.PATH) return undefined;
  return which.sync(name, {path: environment.PATH, nothrow: true}) ?? undefined;
}
