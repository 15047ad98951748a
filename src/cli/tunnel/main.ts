import {carryGit} from './git-helper.ts';
import {carryPane} from './pane.ts';

/** The near end of a stream to another node. The cockpit and git start it, and nobody else. */
export async function entry([, kind, stateFolder = '', ...words]: readonly string[]): Promise<void> {
  try {
    await (kind === 'pane' ? carryPane : carryGit)(stateFolder, words);
  } catch (error) {
    console.error((error as Error).message);
    process.exit(1);
  }
}
