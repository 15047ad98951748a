import {execFileSync} from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import {tmpdir} from 'node:os';
import {basename, dirname, join} from 'node:path';
import fc from 'fast-check';
import {originOfPrompt} from '../../../../daemon-client/prompt-origin.ts';
import {archive} from '../../../../src/features/delegation/mission/archive.ts';
import {contextOf} from '../../../../src/features/delegation/mission/context.ts';
import {COPY_LIMITS, mirror} from '../../../../src/features/delegation/mission/copies.ts';
import {digestOf} from '../../../../src/features/delegation/mission/digest.ts';
import {addToJournal, isInJournal} from '../../../../src/features/delegation/mission/journal.ts';
import {headingOf, readTexts, replaceText} from '../../../../src/features/delegation/mission/texts.ts';
import {filesBelow, readText} from '../../../support/files.ts';
import {awkwardText, forAll} from '../../../support/seeded.ts';

let root;
beforeEach(() => void (root = mkdtempSync(join(tmpdir(), 'caco-test-'))));
afterEach(() => rmSync(root, {recursive: true}));

function folderWith(files, name = 'agi') {
  mkdirSync(join(root, name), {recursive: true});
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name, path)), {recursive: true});
    writeFileSync(join(root, name, path), text);
  }
  return join(root, name);
}

const refusal = (code) => expect.objectContaining({body: expect.objectContaining({code})});

describe('the context', () => {
  test('has the raw goal, plan and memory index, and the sorted names and headings of the other files', () => {
    const folder = folderWith({
      'goal.md': '\ufeff---\r\nnot: [yaml\r\n---\r\nLight the lamp\r\n',
      'plan.md': '- [ ] Trim the \x1b[2Jwick',
      'memory/index.md': Buffer.from('\ufeffSee tides.md', 'utf16le'),
      'memory/tides.md': '---\ntitle: "Tide tables"\n---\nHigh at six',
      'notes/b.md': 'Preamble\n\n## The lens\n',
      'notes/a/deep.txt': '\nJust a line\nand another',
      'notes/c.png': Buffer.of(0x89, 0, 1),
      'user-requests.md': 'Not shown',
    });
    const {text, guidance, digest} = contextOf(folder, 'pi');
    expect(digest.split('\n\n')).toEqual([
      '=== goal.md ===\n---\nnot: [yaml\n---\nLight the lamp',
      '=== plan.md ===\n- [ ] Trim the \ufffd[2Jwick',
      '=== memory/index.md ===\nSee tides.md',
      '=== notes/ ===\n- notes/a/deep.txt: Just a line\n- notes/b.md: The lens\n- notes/c.png',
      '=== memory/ ===\n- memory/tides.md: Tide tables',
    ]);
    expect(text).toBe(`${guidance}\n\n${digest}`);
    expect(guidance).toContain(folder);
  });

  test('is cut at 12,000 characters, and a huge goal does not push the rest out', () => {
    const folder = folderWith({'goal.md': 'g'.repeat(5e6), 'plan.md': 'p'.repeat(9000), 'notes/a.md': '# Small'});
    const {text} = contextOf(folder, 'pi');
    expect(text.length).toBeLessThanOrEqual(12_000);
    expect(text.length).toBeGreaterThan(11_990);
    expect(text).toMatch(/g{4000}\n\[cut here: the rest is in goal.md\].*p{4000}\n\[cut here.*notes\/a.md: Small$/s);
    expect(contextOf(folder, 'pi').text).toBe(text);
  });

  test('keeps to any limit, splits no character, and cuts nothing that fits', () => {
    const long = fc.tuple(awkwardText, fc.nat(60)).map(([text, times]) => ({text: text.repeat(times)}));
    const listed = fc.array(fc.record({file: awkwardText, heading: fc.string()}));
    const texts = fc.record({goal: long, plan: long, memory: long, notes: listed, memories: listed});
    forAll([texts, fc.nat(3000)], (files, limit) => {
      const [digest, whole] = [digestOf(files, limit), digestOf(files, Infinity)];
      expect(digest.length).toBeLessThanOrEqual(limit);
      expect(digest).not.toMatch(/\p{Surrogate}|[\0-\x08\x0b-\x1f]/u);
      expect(digest === whole).toBe(whole.length <= limit);
    });
  });

  test('takes a missing file, a link, a FIFO or a folder for an empty file, and reads nothing outside', () => {
    const outside = folderWith({'index.md': 'Secret', 'key.md': '# Secret'}, 'outside');
    const folder = folderWith({'notes/real.md': '# Real'});
    symlinkSync(join(outside, 'key.md'), join(folder, 'goal.md'));
    symlinkSync(outside, join(folder, 'memory'));
    symlinkSync(outside, join(folder, 'notes/linked'));
    execFileSync('mkfifo', [join(folder, 'plan.md'), join(folder, 'notes/pipe.md')]);

    expect(contextOf(folder, 'pi').digest).toBe('=== notes/ ===\n- notes/real.md: Real');
    expect(contextOf(join(root, 'missing'), 'pi').digest).toMatch(/^No goal/);
    expect(() => replaceText(folder, 'memory', 'Mine', undefined)).toThrow(refusal('mission_file_unusable'));
    replaceText(folder, 'goal', 'Mine', undefined);
    expect(filesBelow(outside)).toEqual({'index.md': 'Secret', 'key.md': '# Secret'});
  });

  test('a heading is one short plain line, whatever the file holds', () => {
    forAll([awkwardText, fc.constantFrom('', '# ', '---\ntitle: ')], (text, start) => {
      expect(headingOf(start + text.repeat(9))).toMatch(/^\P{Cc}{0,80}$/u);
    });
  });
});

test('an edit refuses to overwrite a text that its caller has not seen whole', () => {
  const folder = folderWith({'goal.md': 'First', 'plan.md': 'p'.repeat(300_000)});
  const {goal, plan, memory} = readTexts(folder);
  const second = replaceText(folder, 'goal', 'Second', goal.version);
  expect(() => replaceText(folder, 'goal', 'Third', goal.version)).toThrow(refusal('mission_file_changed'));
  expect(replaceText(folder, 'goal', 'Second', goal.version)).toEqual(second);

  expect(plan.truncated).toBe(true);
  expect(() => replaceText(folder, 'plan', plan.text, plan.version)).toThrow(refusal('mission_file_unusable'));
  expect(replaceText(folder, 'memory', 'New', memory.version).text).toBe('New');
});

test('the journal holds any text verbatim, knows what it has, and is never written through a link', () => {
  const outside = folderWith({target: ''}, 'outside');
  const folder = folderWith({});
  symlinkSync(join(outside, 'target'), join(folder, 'user-requests.md'));
  let at = 0;
  const check = (text) => {
    const request = {at: new Date((at += 1)).toISOString(), text};
    expect(isInJournal(folder, request)).toBe(false);
    addToJournal(folder, request);
    expect(isInJournal(folder, request)).toBe(true);
    expect(readText(folder, 'user-requests.md').endsWith(`Z\n\n${text}\n\n`)).toBe(true);
  };
  forAll([awkwardText], check, 40);
  expect(readText(outside, 'target')).toBe('');
});

test('an archive that was cut short is finished by the next, which overwrites nothing', () => {
  const now = new Date('2030-01-02T03:04:05.678Z');
  const folder = folderWith({'archive/unfinished/goal.md': 'Old', 'plan.md': 'Plan'});
  expect(archive(folder, now).archived).toEqual(['goal.md', 'plan.md']);

  folderWith({'archive/unfinished/goal.md': 'Older', 'goal.md': 'New'});
  expect(basename(archive(folder, now).folder)).toBe('20300102T030405Z-3');
  expect(filesBelow(join(folder, 'archive'))).toEqual({
    '20300102T030405Z/goal.md': 'Old',
    '20300102T030405Z/plan.md': 'Plan',
    '20300102T030405Z-2/goal.md': 'Older',
    '20300102T030405Z-3/goal.md': 'New',
  });
});

test('the copy follows files that become folders and back, sets aside what is deleted, and keeps to its limits', () => {
  const [copy, deleted] = [folderWith({}, 'copy'), folderWith({}, 'deleted')];
  const follow = (files) => {
    rmSync(join(root, 'agi'), {recursive: true, force: true});
    expect(mirror(folderWith(files), copy, deleted)).toBe(true);
    return filesBelow(copy);
  };
  const notCopied = {'agents/scout.md': 'x', '.runtime/agents/a/trace.log': 'x'};
  expect(follow({notes: 'A file', ...notCopied})).toEqual({notes: 'A file'});
  expect(follow({'notes/a.md': 'In a folder'})).toEqual({'notes/a.md': 'In a folder'});
  expect(follow({notes: 'Again'})).toEqual({notes: 'Again'});
  expect(readdirSync(deleted).sort()).toEqual(['notes', 'notes--a.md']);

  const folder = folderWith({'dump.bin': '', 'goal.md': 'Goal'});
  truncateSync(join(folder, 'dump.bin'), COPY_LIMITS.bytes + 1);
  expect(mirror(folder, copy, deleted)).toBe(false);
  expect([existsSync(join(copy, 'dump.bin')), readText(copy, 'goal.md')]).toEqual([false, 'Goal']);
});

test.each([
  ['Mend the lamp', 'user'],
  ['Why did [caco-wake] come twice?', 'user'],
  ['<pasted_content id="1">\nA long\npaste\n</pasted_content>', 'user'],
  ['[caco-message 0123456789abcdef from the operator] Mend it ', 'caco'],
  ['[caco-resume] Your session was resumed.', 'caco'],
  [' \n', 'caco'],
  ['[caco-wake 0123456789abcdef from caco] [caco-wake] hello is done ', 'scheduler'],
  ['\n<pasted_content id="1">\n[caco-wake 0123456789abcdef from caco] [caco-wake] hello', 'scheduler'],
  ['[caco-heartbeat 0123456789abcdef from caco] Still there? ', 'scheduler'],
  ['<task-notification>\n<task-id>1</task-id>', 'scheduler'],
])('the prompt %j comes from the %s', (prompt, origin) => expect(originOfPrompt(prompt)).toBe(origin));
