import fc from 'fast-check';

/** Checks a property on the same inputs in every run. */
export function forAll<Values extends [unknown, ...unknown[]]>(
  arbitraries: {[Index in keyof Values]: fc.Arbitrary<Values[Index]>},
  check: (...values: Values) => void,
  numRuns = 200,
): void {
  fc.assert(fc.property(...arbitraries, check), {seed: 1, numRuns});
}

/** Any text, with many of the characters that shells and terminals act on. */
export const awkwardText = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...'\'"\\$`*~#;&|<>(){}=-./ \t\n\r\x07\x1b\x9b\u202e'),
    fc.string({unit: 'binary-ascii', minLength: 1, maxLength: 1}),
    fc.string({unit: 'binary', minLength: 1, maxLength: 1}),
    fc.string({unit: 'grapheme', minLength: 1, maxLength: 1}),
  ),
  maxLength: 40,
});
