import {join} from 'node:path';

export const profile = (frontmatter, prompt = '') => `---\n${frontmatter}\n---\n${prompt}\n`;

/** Saves one of the operator's own, and returns its path. */
export const saveProfile = (fleet, name, text) => fleet.write(join(fleet.stateFolder, `profiles/${name}.md`), text);

/** With a byte order mark, CRLF, and a blank line after each. */
export const savedOnWindows = (text) => `\ufeff\r\n${text.replaceAll('\n', '\r\n\r\n')}`;
