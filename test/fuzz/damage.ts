import fc from 'fast-check';
import {awkwardText} from '../support/seeded.ts';

const oddValue = fc.oneof(
  awkwardText,
  fc.jsonValue({maxDepth: 2}),
  fc.constantFrom(null, undefined, -1, 1e21, '', '..', '/etc', '__proto__', [[]], {constructor: null}, {toString: 0}),
);

function pathsIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  return [path, ...Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key]))];
}

function replaced(value, [key, ...rest], part) {
  if (key === undefined) return part;
  if (typeof value !== 'object' || value === null) return value;
  return Object.assign(structuredClone(value), {[key]: replaced(value[key], rest, part)});
}

/** A sound JSON value, with up to three of its parts replaced or left out. Random values alone never get past the first check. */
export function damagedJson(sound) {
  const change = fc.tuple(fc.constantFrom(...pathsIn(sound).slice(1)), oddValue);
  return fc
    .array(change, {minLength: 1, maxLength: 3})
    .map((changes) => JSON.parse(JSON.stringify(changes.reduce((value, one) => replaced(value, ...one), sound))));
}

/** A sound text, with up to three short stretches of it replaced. */
export function damagedText(sound) {
  const insertion = fc.oneof(
    awkwardText,
    fc.constantFrom('', ...'&a *a <<: !!set !!binary ? | - : --- \n \t [ {'.split(' ')),
  );
  const change = fc.tuple(fc.noBias(fc.nat(sound.length)), fc.nat(8), insertion);
  return fc
    .array(change, {minLength: 1, maxLength: 3})
    .map((changes) =>
      changes.reduce((text, [at, length, part]) => text.slice(0, at) + part + text.slice(at + length), sound),
    );
}
