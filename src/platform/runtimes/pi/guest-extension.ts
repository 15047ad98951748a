import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {writeFile} from '../../files/write-file.ts';
import {cacoCommand, piExtensionPath} from '../../installation.ts';

/** Writes the file that the operator's own pi loads, and returns its path. That stays the same through upgrades. */
export function writeGuestExtension(stateFolder: string): string {
  const file = join(stateFolder, 'pi', 'caco.mjs');
  const lines = [
    '// Caco writes this file.',
    `import {visitCaco} from ${JSON.stringify(pathToFileURL(piExtensionPath).href)};`,
    `export default (pi) => visitCaco(pi, ${JSON.stringify({stateFolder, command: cacoCommand})});`,
  ];
  writeFile(file, `${lines.join('\n')}\n`);
  return file;
}
