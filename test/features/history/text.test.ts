import fc from 'fast-check';
import {DrawingFilter} from '../../../daemon-client/replay/drawing-filter.ts';
import {printable} from '../../../daemon-client/text.ts';
import {excerptOf} from '../../../src/features/history/excerpt.ts';
import {matcherFor} from '../../../src/features/history/matcher.ts';
import {scrubber} from '../../../src/features/history/scrub.ts';
import {awkwardText, forAll} from '../../support/seeded.ts';

const filtered = (...pieces) => {
  const filter = new DrawingFilter();
  return pieces.map((piece) => filter.take(piece)).join('');
};

const DRAWING = [
  'é日\r\n\t\b',
  '\x1b[1;38;2;1;2;3m',
  '\x1b[4:3m',
  '\x1b[H',
  '\x1b[2J',
  '\x1b[?1049h',
  '\x1b7',
  '\x1b(0',
];
const OTHER = [
  ...[
    '\x1b]52;c;aGk=\x07',
    '\x1b]8;;https://example.com\x1b\\',
    '\x1bPtmux;text\x1b\\',
    '\x1b_Gpicture\x1b\\',
    '\x1bkname\x1b\\',
  ],
  ...['\x1b[6n', '\x1b[c', '\x1b[21t', '\x1b[?u', '\x1b[>1u', '\x1b[>4;2m', '\x1b[?1000h', '\x1bZ', '\x1b[999999999b'],
  ...['\x05', '\x07', '\x9b'],
];

test('of any output, split anywhere, exactly what draws comes through', () => {
  forAll([fc.array(fc.constantFrom(...DRAWING, ...OTHER)), fc.nat(9)], (parts, size) => {
    const pieces = parts.join('').match(new RegExp(`.{1,${size + 1}}`, 'gs')) ?? [];
    expect(filtered(...pieces)).toBe(parts.filter((part) => DRAWING.includes(part)).join(''));
  });
});

test('what is dropped never joins what is left into a sequence', () => {
  const scraps = fc.array(fc.constantFrom(...'\x1b\x1b\x1b[]\\?;6nmP(\x07\x05\n\x18'), {maxLength: 30, size: 'max'});
  forAll(
    [scraps],
    (marks) => {
      const kept = filtered(marks.join(''));
      expect(filtered(...marks)).toBe(kept);
      expect(kept.replace(/\x1b\[[6;]*[mP]/g, '')).not.toMatch(/[\x1b\x05\x07]/);
    },
    2000,
  );
});

test.each([
  ['export OPENAI_API_KEY=abc123def456ghi', 'export OPENAI_API_KEY=***'],
  ['Authorization: Bearer a1b2c3d4e5f6g7h8', 'Authorization: Bearer ***'],
  ['use ghp_0123456789abcdefABCDEF now', 'use *** now'],
  [
    '-----BEGIN EC PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0F\n\nMIIEow\n-----END',
    '***-----END',
  ],
  ['-----BEGIN RSA PRIVATE KEY-----\nMIIEow\nAAAA\n-----END', '***-----END'],
  ['known-\x1b[1msecret', '***'],
  ['key: calculateShippingCosts, id 504398cf-f90f-4154-9f89-12c078a2e638', undefined],
])('%j is scrubbed to %j', (text, expected = text) => {
  expect(scrubber(['known-secret'])(text)).toBe(expected);
});

test('any text is found as it is, also by its clue in JSON, and the excerpt marks it', () => {
  const line = awkwardText.map((text) => printable(text).replace(/[\n\t]/g, ' '));
  forAll([line, line.filter((text) => text.trim() !== ''), line], (before, text, after) => {
    const whole = `${before.repeat(5)}${text}${after.repeat(5)}`;
    const {clue, find} = matcherFor({text, case_sensitive: true});
    const {excerpt, match} = excerptOf([whole], find([whole])[0], 0);
    expect(clue?.test(JSON.stringify(whole))).not.toBe(false);
    expect(excerpt.length).toBeLessThanOrEqual(200);
    expect(text.slice(0, 80)).toBe(excerpt.slice(match.start, match.end).slice(0, 80));
  });
});
