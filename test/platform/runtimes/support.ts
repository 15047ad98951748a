import {mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import type {Launch} from '../../../src/platform/runtimes/runtime.ts';

export const SEEDED = {seed: 20_261_225};

const recorded = (path: string) => readFileSync(new URL(`../../fixtures/runtimes/${path}`, import.meta.url), 'utf8');

export const payloadOf = (type: string, name: string): Record<string, unknown> =>
  JSON.parse(recorded(`${type}/payloads/${name}.json`));

export interface Scratch {
  /** An ordinary first launch, but for these choices. Its home folder is the scratch folder. */
  launch(choices?: Partial<Launch>): Launch;
  /** Writes a file, and returns its whole path. */
  write(name: string, content: string): string;
}

/** Gives each test of the calling file an empty home folder that holds a checkout and a run folder. */
export function scratchForEachTest(): Scratch {
  let home: string;
  beforeEach(() => {
    home = realpathSync(mkdtempSync(join(tmpdir(), 'caco-runtime-')));
    for (const name of ['checkout', 'run']) mkdirSync(join(home, name));
  });
  afterEach(() => rmSync(home, {recursive: true, force: true}));

  return {
    launch: (choices) => ({
      checkout: join(home, 'checkout'),
      runFolder: join(home, 'run'),
      environment: {HOME: home},
      prompt: 'Mend the lamp',
      instructions: '',
      permissions: 'default',
      trusted: false,
      args: [],
      hookCommand: ['/opt/caco', 'hook'],
      mcpCommand: ['/opt/caco', 'mcp'],
      piExtension: '/opt/extension.js',
      ...choices,
    }),
    write(name, content) {
      const path = join(home, name);
      mkdirSync(dirname(path), {recursive: true});
      writeFileSync(path, content);
      return path;
    },
  };
}

/** The word after each use of a flag. */
export function valuesOf(argv: readonly string[], flag: string): string[] {
  return argv.filter((_word, index) => argv[index - 1] === flag);
}
