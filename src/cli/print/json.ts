import {printable} from '../../../daemon-client/text.ts';

/** JSON leaves C1 controls and the marks that reorder text as they are, and a terminal would obey them. */
export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (character) =>
    printable(character) === character ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
