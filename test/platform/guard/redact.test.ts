import fc from 'fast-check';
import {redactSecrets, redactSecretsIn, rememberSecret} from '../../../src/platform/guard/redact.ts';

const SECRET = 'sk-(otter)+slides.down$the\\bank';
rememberSecret(SECRET);
rememberSecret('short');

test('a secret is hidden wherever a terminal has wrapped or coloured it, and the rows stay', () => {
  const gap = fc.constantFrom('\n', '\n    ', ' │\n│ ', '\x1b[1m', '\x1b[39m\n  \x1b[38;5;2m');
  fc.assert(
    fc.property(fc.integer({min: 1, max: SECRET.length - 1}), gap, (at, between) => {
      expect(redactSecrets(`key ${SECRET.slice(0, at)}${between}${SECRET.slice(at)}!`)).toBe(`key ***${between}!`);
    }),
    {seed: 20_261_226},
  );
});

test('it is hidden in JSON too, and a word that is too short to be a secret is left', () => {
  expect(redactSecrets(JSON.stringify({key: SECRET}))).toBe('{"key":"***"}');
  expect(redactSecretsIn({input: [`a short ${SECRET}`, 3]})).toEqual({input: ['a short ***', 3]});
});

test('a secret that was cut short is hidden, and other text that starts alike is not', () => {
  expect(redactSecrets(`ran ${SECRET.slice(0, 14)}… and ${SECRET.slice(0, 12)}...`)).toBe('ran ***… and ***...');
  expect(redactSecrets(`sk-(otter)+swims ${SECRET}${SECRET}`)).toBe('sk-(otter)+swims ******');
});
