export function questionOnScreen(): undefined {
  return undefined;
}
