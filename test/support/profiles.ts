import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';

export const profile = (frontmatter, prompt = '') => `---\n${frontmatter}\n---\n${prompt}\n`;

/** Saves one of the operator's own, and returns its path. */
export const saveProfile = (fleet, name, text) => fleet.write(join(fleet.stateFolder, `profiles/${name}.md`), text);

/** With a byte order mark, CRLF, and a blank line after each. */
export const savedOnWindows = (text) => `\ufeff\r\n${text.replaceAll('\n', '\r\n\r\n')}`;

/** The names of the files, however deep, whose bytes match. */
export function filesThatMatch(folder, pattern) {
  const files = readdirSync(folder, {recursive: true, withFileTypes: true}).filter((entry) => entry.isFile());
  const found = files.filter(({parentPath, name}) => pattern.test(readFileSync(join(parentPath, name), 'latin1')));
  return [...new Set(found.map(({name}) => name))].sort();
}
