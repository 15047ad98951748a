import {excerpter} from '../../../src/features/lineage/excerpt.ts';

const excerpt = excerpter({DOOR_PASSWORD: 'open sesame', HOME: '/home/keeper'});

test('wherever a text is cut, no part of a secret is left and the limit holds', () => {
  const pem = '-----BEGIN RSA PRIVATE KEY-----\nQQQ/QQQ\n-----END RSA PRIVATE KEY-----';
  const text = `one sk-QQQQQQQQQQ two open sesame three ${pem} four /home/keeper \x1b[2J 🌊🌊`;
  expect(excerpt(text, 1000)).toBe('one *** two *** three *** four /home/keeper \ufffd[2J 🌊🌊');
  for (let most = 1; most < text.length; most += 1) {
    expect(excerpt(text, most).length).toBeLessThanOrEqual(most);
    expect(excerpt(text, most)).not.toMatch(/Q|open|\p{Surrogate}/u);
  }
});

test('a key that lies across the end of what is looked at is dropped', () => {
  for (let length = 8200; length < 8300; length += 1) {
    expect(excerpt(`${'a1'.repeat(length).slice(0, length)} sk-QQQQQQQQQQ${' '.repeat(9000)}`, 50)).not.toContain('Q');
  }
});
