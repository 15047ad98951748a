import {hash} from 'node:crypto';

/** Names the items of one file that have no ID, by their words. The second with the same words gets another name. */
export function fingerprinter(): (words: string) => string {
  const seen = new Map<string, number>();
  return (words) => {
    const plain = plainWords(words);
    const number = (seen.get(plain) ?? 0) + 1;
    seen.set(plain, number);
    return hash('sha256', `${number} ${plain}`).slice(0, 20);
  };
}

export function plainWords(words: string): string {
  return words.normalize().toLowerCase().replace(/\s+/g, ' ').trim();
}

/** Short enough to type. Two that clash are told apart as any others are. */
export function idFrom(fingerprint: string): string {
  return `bd-${fingerprint.slice(0, 6)}`;
}
