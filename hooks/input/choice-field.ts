/** The arrows go through the choices, and a character goes to the next one that starts with it. */
export function choiceAfter(key: string, choices: readonly string[], current: string): string | undefined {
  const index = choices.indexOf(current);
  const onward = [...choices.slice(index + 1), ...choices.slice(0, index + 1)];
  if (key === 'right' || key === 'space') return onward[0];
  if (key === 'left') return choices.at(Math.max(index, 0) - 1);
  return onward.find((candidate) => key.length === 1 && candidate.toLowerCase().startsWith(key));
}
