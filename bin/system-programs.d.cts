export function inspectPrograms(): {name: string; version: string | undefined; problem: string | undefined}[];
export function installCommand(names: string[]): string[] | undefined;
export function offerMissingPrograms(): Promise<boolean>;
