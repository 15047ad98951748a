/** Hides the credentials of every URL in a text. */
export function redactUrls(text: string): string {
  return text.replace(/\b(https?:\/\/)[^\s/]+@/gi, '$1***@');
}
