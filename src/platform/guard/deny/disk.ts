import {lstatSync, readdirSync, realpathSync} from 'node:fs';
import {basename, dirname, join} from 'node:path';

const STEPS_A_LOOK = 10;

/** The deny list's only view of the file system. What cannot be looked at counts as absent. */
export class Disk {
  readonly #answers = new Map<string, unknown>();
  readonly #spend: (steps: number) => void;

  constructor(spend: (steps: number) => void) {
    this.#spend = spend;
  }

  has(path: string): boolean {
    return this.#entry(path) !== undefined;
  }

  /** A link to one is not: deleting it leaves the repository alone. */
  isRepository(path: string): boolean {
    if (!this.#entry(path)?.isDirectory()) return false;
    return this.has(join(path, '.git')) || ['HEAD', 'objects', 'refs'].every((name) => this.has(join(path, name)));
  }

  repositoryAround(path: string): string | undefined {
    let folder = path;
    while (!this.has(join(folder, '.git'))) {
      if (folder === dirname(folder)) return undefined;
      folder = dirname(folder);
    }
    return folder;
  }

  names(folder: string): string[] {
    return this.#look(`names ${folder}`, () => readdirSync(folder)) ?? [];
  }

  /** With every link followed, as far as the path exists. */
  real(path: string): string {
    const missing: string[] = [];
    for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
      const real = this.has(folder) && this.#look(`real ${folder}`, () => realpathSync.native(folder));
      if (real) return join(real, ...missing);
      missing.unshift(basename(folder));
    }
    return path;
  }

  #entry(path: string) {
    return this.#look(`entry ${path}`, () => lstatSync(path, {throwIfNoEntry: false}));
  }

  #look<Answer>(question: string, ask: () => Answer): Answer | undefined {
    this.#spend(question.length / 256);
    if (!this.#answers.has(question)) {
      this.#spend(STEPS_A_LOOK);
      try {
        this.#answers.set(question, ask());
      } catch {
        this.#answers.set(question, undefined);
      }
    }
    return this.#answers.get(question) as Answer | undefined;
  }
}
