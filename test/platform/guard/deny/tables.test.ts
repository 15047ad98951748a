import {readFileSync} from 'node:fs';
import {judge} from './support.ts';

/** A line is a script, in which `⏎` is a line break. A line that begins with `## ` says why those below it are refused. */
function table(name: string): [cause: string, script: string][] {
  let cause = '';
  const lines = readFileSync(`test/platform/guard/deny/${name}.txt`, 'utf8').split('\n').filter(Boolean);
  return lines.flatMap((line) => {
    if (!line.startsWith('## ')) return [[cause, line.replaceAll('⏎', '\n')] as [string, string]];
    cause = line.slice(3);
    return [];
  });
}

test('each of these is refused, for its own reason', () => {
  const rows = table('refused');
  const wrong = rows.filter(([cause, script]) => !new RegExp(cause).test(judge(script) ?? ''));
  expect(wrong.map(([cause, script]) => ({script, cause, given: judge(script)}))).toEqual([]);
  expect(rows.length).toBeGreaterThan(150);
});

test('everyday commands and harmless mentions pass', () => {
  const scripts = table('allowed').map(([, script]) => script);
  expect(scripts.flatMap((script) => (judge(script) ? {script, given: judge(script)} : []))).toEqual([]);
  expect(scripts.length).toBeGreaterThan(100);
});
