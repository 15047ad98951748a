import {existsSync, readFileSync, renameSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {writeFile} from '../files/write-file.ts';
import {HostError} from './terminal-host.ts';

/** The text may or may not have reached the pane. Any other failure of a paste means that it has not. */
export class UnansweredError extends HostError {}

/**
 * Staged text, for a server that cannot keep it. Pasting and forgetting are then two steps, so a file is set aside
 * before its text is sent. One that stays aside is in doubt, and is never sent again.
 */
export class StagedFiles {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  stage(name: string, text: string): void {
    this.unstage(name);
    writeFile(this.#file(name), text, {flush: true});
  }

  isStaged(name: string): boolean {
    return existsSync(this.#file(name));
  }

  isInDoubt(name: string): boolean {
    return existsSync(this.#aside(name));
  }

  async paste(name: string, send: (text: string) => Promise<unknown>): Promise<void> {
    if (!this.isStaged(name)) throw new HostError(`Nothing is staged as ${name}`);
    const text = readFileSync(this.#file(name), 'utf8');
    renameSync(this.#file(name), this.#aside(name));
    try {
      await send(text);
    } catch (error) {
      if (!(error instanceof UnansweredError) && this.isInDoubt(name)) renameSync(this.#aside(name), this.#file(name));
      throw error;
    }
    rmSync(this.#aside(name), {force: true});
  }

  unstage(name: string): void {
    for (const file of [this.#file(name), this.#aside(name)]) rmSync(file, {force: true});
  }

  #file(name: string): string {
    return join(this.#folder, `${encodeURIComponent(name)}.waiting`);
  }

  #aside(name: string): string {
    return join(this.#folder, `${encodeURIComponent(name)}.sending`);
  }
}
