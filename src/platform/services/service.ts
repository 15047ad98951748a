/** By this, Caco knows a file as its own. */
export const SIGNATURE = 'Written by `caco daemon install`, which replaces it.';

export interface Service {
  /** Empty for the usual state folder. Each other one has a service of its own. */
  suffix: string;
  argv: readonly string[];
  environment: Record<string, string>;
}

export interface ServiceFile {
  path: string;
  text: string;
  /** Commands, as their words. */
  switchOn: string[][];
  switchOff: string[][];
}
