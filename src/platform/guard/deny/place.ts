/** Where some shell text would run. */
export interface Place {
  cwd: string;
  home: string;
  stateFolder: string;
  /** A variable that is not here is unknown, and not empty: a shell's start-up files may set it. */
  environment?: Record<string, string | undefined>;
  /** Any other repository is known by its `.git`. */
  repositories?: readonly string[];
  /** The daemon and its terminal hosts. */
  fleetPids?: readonly number[];
}
