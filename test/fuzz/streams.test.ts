import {readdirSync} from 'node:fs';
import {basename, join} from 'node:path';
import fc from 'fast-check';
import {shortPayload} from '../../daemon-client/short-payload.ts';
import {InputDecoder} from '../../src/cockpit/input-decoder.ts';
import {ControlClient} from '../../src/platform/hosts/tmux/control-client.ts';
import {runtimes} from '../../src/platform/runtimes/index.ts';
import {payloadOf} from '../platform/runtimes/support.ts';
import {fleetMaker} from '../support/fleet.ts';
import {pasted} from '../support/screen.ts';
import {awkwardText, forAll} from '../support/seeded.ts';
import {damagedJson} from './damage.ts';

const newFleet = fleetMaker();

test.each(['claude', 'codex'])('a damaged hook payload of %s gives a report that is safe to act on', (type) => {
  const names = readdirSync(`test/fixtures/runtimes/${type}/payloads`).filter((name) => name.endsWith('.json'));
  const payloads = fc.oneof(...names.map((name) => damagedJson(payloadOf(type, basename(name, '.json')))));
  let questions = 0;
  function check(payload) {
    const {activity, question, conversation} = runtimes[type].readReport(shortPayload(payload));
    expect([undefined, 'working', 'idle', 'asking']).toContain(activity);
    expect(question ?? '').toMatch(/^\P{Cc}{0,120}$/u);
    expect(conversation?.id ?? 'none').toMatch(/^\w[\w.-]*$/);
    if (question) questions += 1;
  }
  forAll([payloads], check, 2000);
  expect(questions).toBeGreaterThan(50);
});

test('whatever a terminal sends, the keys after it are read', () => {
  const piece = fc.oneof(
    awkwardText,
    fc.constantFrom(
      '\x1b',
      '\x1b[',
      '\x1b]',
      '\x1bO',
      '\x1b[<',
      '\x1b[27;',
      ...'019;:u~M',
      '\x1b[200~',
      '1114112',
      '55296',
    ),
  );
  function check(chunks) {
    const decoder = new InputDecoder();
    const inputs = [...chunks, pasted('')].flatMap((chunk) => decoder.read(chunk));
    inputs.push(...decoder.read('', {isLast: true}));
    expect(inputs.filter(({kind, name, bytes}) => kind === 'key' && !(name && bytes))).toEqual([]);
    expect(decoder.read('\x11')).toMatchObject([{name: 'ctrl+q'}]);
  }
  forAll([fc.array(piece, {maxLength: 12})], check, 2000);
});

test("no text can pass for tmux's own words: each command gets its own reply, whole", async () => {
  const fleet = newFleet();
  const server = ['-S', join(fleet.folder, 'fuzz.sock'), '-f', '/dev/null'];
  const client = new ControlClient([...server, 'new-session', 'cat'], fleet.environment);
  fleet.cleanUps.push(() => client.send('kill-server').catch(() => undefined));
  await client.ready;

  const guard = fc.tuple(fc.constantFrom('%begin', '%end', '%error'), fc.nat(3), fc.nat(1));
  const line = fc.oneof(
    awkwardText.map((text) => text.replace(/[\p{Cc}\p{Cn}\p{Cs}\p{Zl}\p{Zp}]/gu, '')),
    guard.map(([word, number, flags]) => `${word} ${Math.floor(Date.now() / 1000)} ${number} ${flags}`),
    fc.constantFrom('%exit', '%output %0 x'),
  );
  const texts = fc.array(fc.array(line, {maxLength: 4}), {minLength: 1, maxLength: 4});
  async function echo(lines, index) {
    const [, reply] = await Promise.all([
      client.send('set-option', '-g', `@text-${index}`, ['first', ...lines, 'last'].join('\n')),
      client.send('display-message', '-p', `#{@text-${index}}`),
    ]);
    return reply.slice(1, -1);
  }
  const property = fc.asyncProperty(texts, async (all) => {
    expect(await Promise.all(all.map(echo))).toEqual(all);
  });
  await fc.assert(property, {seed: 1, numRuns: 200});
});
