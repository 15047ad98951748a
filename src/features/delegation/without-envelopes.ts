/** Makes sure that no words of a child can pass for the envelope of another message, such as the operator's. */
export function withoutEnvelopes(text: string): string {
  return text.replaceAll('[caco-', '[caco ');
}
