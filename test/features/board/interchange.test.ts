import {once} from 'node:events';
import {createServer} from 'node:http';
import {join} from 'node:path';
import {execa} from 'execa';
import fc from 'fast-check';
import {BeadTable} from '../../../src/features/board/beads/bead-table.ts';
import {Dependencies} from '../../../src/features/board/beads/dependencies.ts';
import {exportBead} from '../../../src/features/board/interchange/export.ts';
import {importBeads} from '../../../src/features/board/interchange/import.ts';
import {boardRules} from '../../../src/platform/config/board-rules.ts';
import {Feed} from '../../../src/platform/store/feed.ts';
import {Store} from '../../../src/platform/store/store.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {awkwardText, forAll} from '../../support/seeded.ts';

const newFleet = fleetMaker();
const jsonl = (...issues) => issues.map((issue) => `${JSON.stringify(issue)}\n`).join('');
const needing = (...ids) => ids.map((id) => ({depends_on_id: id, type: 'blocks'}));

/** The importer on a real store, with no daemon around it. */
function newBoard() {
  const store = new Store(':memory:');
  const feed = new Feed(store, () => 'node');
  const beads = new BeadTable(store, feed);
  const needs = {store, feed, beads, dependencies: new Dependencies(store, beads)};
  const all = (project = 'app') => beads.where('project = ? ORDER BY key', project);
  return {
    ...{...needs, all},
    import: (text, {project = 'app', ...order} = {}) => importBeads(needs, project, boardRules([]), {text, ...order}),
    export: (project = 'app') => jsonl(...all(project).map((bead) => exportBead(beads, bead))),
    outline: () =>
      all().map(({key, title, status, description}) => {
        const needed = beads.dependenciesOf(key).map((other) => beads.get(other.key).title);
        return [title, status, description, needed.join(' + ')].filter(Boolean).join(' | ');
      }),
  };
}

test('a tracker is imported, worked on, imported again, and carried to another project', async () => {
  const fleet = newFleet();
  fleet.configure('projects: [{name: lighthouse, board: {queues: {triage: }}}]');
  const {id: mine} = await fleet.json(['bd', 'create', '--title', 'Mine']);
  const lamp = {id: 'x-1', title: 'Lamp', priority: 1, labels: ['a'], created_at: '2025-11-02T21:58:07.295058-08:00'};
  const lens = {
    id: 'x-2',
    title: 'Lens\u202e',
    dependencies: needing('x-1', mine, 'gone'),
    hue: {r: 1},
    design: 'Round',
  };
  const rest = [
    {id: mine, title: 'Theirs', status: 'hooked', assignee: 'ann', comments: [{id: 1, author: 'bo', text: 'Hello'}]},
    {id: 'x-3', title: 'Deleted', status: 'tombstone'},
    {_type: 'memory', key: 'k', value: 'v'},
  ];
  fleet.write('issues.jsonl', jsonl(lamp, lens, ...rest));
  const importing = ['bd', 'import', 'issues.jsonl', '--queue', 'triage'];
  const show = (bead) => fleet.client.call('bd.show', {bead, project: 'lighthouse'});

  const rehearsed = await fleet.json([...importing, '--dry-run']);
  expect(rehearsed).toMatchObject({created: 3, skipped: 2, renamed: [{from: mine, to: `${mine}-2`}]});
  expect(await fleet.json(importing)).toEqual({...rehearsed, dry_run: false});
  expect(rehearsed.warnings).toEqual([expect.stringContaining('gone, in line 2')]);
  expect(await show(mine)).toMatchObject({title: 'Mine', status: 'open'});
  expect(await show(`${mine}-2`)).toMatchObject({status: 'in_progress', assignee: 'ann'});
  expect(await show('x-2')).toMatchObject({queue: 'triage', blocked_by: ['x-1', `${mine}-2`]});

  await fleet.client.call('bd.close', {bead: 'x-1', reason: 'Lit'});
  await fleet.client.call('bd.update', {bead: 'x-1', title: 'Our lamp', label: ['ours']});
  await fleet.client.call('bd.note', {bead: 'x-2', text: 'Grind it', kind: 'plan'});
  expect(await fleet.json(importing)).toMatchObject({created: 0, updated: 0, unchanged: 3});

  rest[0].status = 'closed';
  fleet.write(
    'issues.jsonl',
    jsonl({...lamp, title: 'Big lamp', status: 'in_progress', priority: 0, labels: ['b']}, lens, ...rest),
  );
  expect((await fleet.run(importing)).stdout).toContain('0 new beads, 2 updated, 1 unchanged, 2 skipped');
  expect(await show('x-1')).toMatchObject({title: 'Our lamp', status: 'closed', priority: 0, labels: ['ours', 'b']});
  expect((await fleet.client.call('bd.ready', {})).map(({id}) => id)).toEqual([mine, 'x-2']);
  const kinds = (await fleet.client.call('feed', {})).map(({kind}) => kind);
  expect(kinds.filter((kind) => /imported|unblocked/.test(kind))).toEqual(['bead.imported', 'bead.imported']);

  const {stdout: exported} = await fleet.run(['bd', 'export']);
  expect(exported).not.toContain('\u202e');
  expect(exported.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    {id: mine, title: 'Mine', status: 'open'},
    {...lamp, title: 'Our lamp', priority: 0, labels: ['ours', 'b'], status: 'closed', close_reason: 'Lit'},
    {...lens, dependencies: needing('x-1', `${mine}-2`, 'gone'), comments: [{author: 'operator', text: 'Grind it'}]},
    {...rest[0], id: `${mine}-2`},
  ]);
  expect(await fleet.json(['bd', 'import', '-'], {input: exported})).toMatchObject({unchanged: 4});
  const cwd = fleet.makeRepository('harbour');
  await fleet.json(['bd', 'import', '-'], {cwd, input: exported});
  expect((await fleet.run(['bd', 'export'], {cwd})).stdout).toBe(exported);
});

test('10,000 beads in one chain pass the usual limit of a request, and a file past its own is refused', async () => {
  const fleet = newFleet();
  const chain = Array.from({length: 10_000}, (_, index) => ({
    ...{id: `c-${index}`, title: `Step ${index}`, description: 'word '.repeat(60)},
    dependencies: index < 9999 ? needing(`c-${index + 1}`) : [],
  }));
  fleet.write('chain.jsonl', jsonl(...chain));
  fleet.write('huge.md', '\n'.repeat(33 * 1024 * 1024));

  expect((await fleet.refusal(['bd', 'import', 'huge.md'])).message).toContain('limit of 32 MiB');
  expect(await fleet.json(['bd', 'import', 'chain.jsonl'])).toMatchObject({created: 10_000});
  expect(await fleet.client.call('bd.status', {})).toMatchObject({ready: 1, blocked: 9999});
});

test('both forms of the real `gh issue list` become the same beads', async () => {
  const fleet = newFleet();
  const node = (number, state, labels) => ({
    ...{number, state, title: `Issue "${number}"`, body: 'One\r\nTwo', url: `https://github.com/o/r/issues/${number}`},
    ...{updatedAt: '2024-02-01T10:00:00Z', labels: {nodes: labels.map((name) => ({name}))}, milestone: {title: 'M1'}},
  });
  const nodes = [node(2, 'OPEN', ['bug', 'help wanted']), node(1, 'CLOSED', [])];
  const reply = JSON.stringify({data: {repository: {hasIssuesEnabled: true, issues: {totalCount: 2, nodes}}}});
  const server = createServer((request, response) => {
    request.resume().on('end', () => response.writeHead(200, {'content-type': 'application/json'}).end(reply));
  });
  const socket = join(fleet.folder, 'github.sock');
  await once(server.listen(socket), 'listening');
  fleet.cleanUps.push(() => void server.close());
  fleet.allowProgram('gh');
  fleet.write(join(fleet.home, '.config/gh/config.yml'), `version: "1"\nhttp_unix_socket: ${socket}\n`);
  const options = {env: {...fleet.environment, GH_TOKEN: 'dummy-token', DO_NOT_TRACK: '1'}, extendEnv: false};
  const list = async (...flags) => (await execa('gh', ['issue', 'list', '-R', 'o/r', ...flags], options)).stdout;
  const [table, json] = [await list(), await list('--json', 'number,title,body,state,labels,url,milestone')];
  const board = newBoard();

  expect(board.import(table)).toMatchObject({format: 'github', created: 2});
  expect(board.import(json)).toMatchObject({format: 'github', created: 0, updated: 2});
  expect(board.import(table)).toMatchObject({unchanged: 2});
  expect(board.outline()).toEqual(['Issue "1" | closed | One\nTwo', 'Issue "2" | open | One\nTwo']);
  expect(board.all()[1]).toMatchObject({id: 'gh-2', labels: '["bug","help wanted"]'});
  expect(board.export()).toContain('"title":"M1"');
  expect(board.import(json.replaceAll('/o/r/', '/o/other/')).renamed).toContainEqual({from: 'gh-1', to: 'gh-1-2'});
});

const CHECKLIST = `# Plan

- [ ] Build the tower
  Of stone.

  \`\`\`md
  - [ ] an example
  \`\`\`
  - [x] Dig
    - [ ] Test
  - [ ] Test
    - a plain bullet
<!--
- [ ] a thought
-->
1. [ ] Paint
- [x](https://example.com) is a link

Some prose.
`;

test.each([
  ['as typed', (text) => text],
  ['as Windows saves it', (text) => `\ufeff\r\n${text.replaceAll('\n', '\r\n').replace('[x] ', '[X] ')}`],
  ['with tabs and stars', (text) => text.replaceAll('  ', '\t').replaceAll('- [ ] Test', '* [ ] Test')],
])('a checklist %s gives its items, and a second import only what is new', (_, respell) => {
  const board = newBoard();
  board.import(respell(CHECKLIST));

  expect(board.outline()).toEqual([
    'Build the tower | open | Of stone.\n\n```md\n- [ ] an example\n``` | Dig + Test',
    'Dig | closed | Test',
    'Test | open',
    'Test | open | - a plain bullet',
    'Paint | open',
  ]);
  const edited = `- [ ] Survey\n${CHECKLIST.replace('[ ] Paint', '[x] Paint')}`;
  expect(board.import(edited)).toMatchObject({format: 'markdown', created: 1, updated: 1, unchanged: 4});
  expect(board.outline()).toContain('Paint | closed');
});

test('items with the same words stay apart when one is moved, ticked or deleted', () => {
  const board = newBoard();
  const [front, back] = ['## Front\n- [ ] Add docs\n  of the door\n', '## Back\n- [ ] Add docs\n'];
  board.import(front + back);
  expect(board.import(`${back}## Done\n- [x] Add docs\n  of the door\n`)).toMatchObject({created: 0, updated: 1});
  expect(board.import(back)).toMatchObject({created: 0, unchanged: 1});
  expect(board.outline()).toEqual(['Add docs | closed | of the door', 'Add docs | open']);
});

const GOOD = jsonl({id: 'a', title: 'Good', dependencies: needing('b')});

test.each([
  [`${GOOD}\n{"title": "Cut`, /^in, line 3: is not JSON/],
  [`${GOOD}7`, 'line 2: is not a JSON object'],
  [GOOD + jsonl({id: 'b'}), 'line 2: has no title'],
  [GOOD + jsonl({title: 'B', priority: 9}), 'line 2: priority must be from 0 to 4'],
  [GOOD + jsonl({title: 'B', created_at: '01/02/2024'}), 'line 2: created_at must be like'],
  [GOOD + jsonl({id: 'A', title: 'B'}), 'line 2: has the ID A, as line 1 does'],
  [GOOD + jsonl({id: 'b', title: 'B', dependencies: needing('A')}), /line 2: .*cycle: a → b → a/],
  ['- [ ] One\n- [ ]\n', 'line 2: title must not be empty'],
  ['1\tOPEN\tOne\t\t\n2\tMERGED\tTwo\t\t\n', 'line 2: state must be OPEN or CLOSED'],
  ['[{"title": "One", "body": ""}]', 'item 1: has no number'],
  ['id,title\n1,One\n', 'in is not JSONL, a checklist or'],
])('nothing is imported of %j', (text, complaint) => {
  const board = newBoard();
  expect(() => board.import(text, {file: 'in'})).toThrow(complaint);
  expect(board.all()).toEqual([]);
  expect(board.feed.read({limit: 1})).toEqual([]);
});

test('any issues survive import and export, then changes in Caco and a second project', () => {
  const words = awkwardText.map((text) => `w${text}`);
  const issue = fc.record(
    {
      title: words,
      description: awkwardText,
      status: fc.constantFrom('open', 'in_progress', 'hooked', 'deferred', 'CLOSED', 'closed'),
      priority: fc.integer({min: 0, max: 4}),
      labels: fc.array(fc.constantFrom('a', 'A', 'b c', 'é')),
      notes: words,
      created_at: fc.constantFrom('2025-11-02T21:58:07.295058-08:00', '2024-01-01T00:00:00Z'),
      comments: fc.array(fc.record({author: fc.constantFrom('ann', 'operator'), text: words}), {maxLength: 3}),
      dependencies: fc.array(fc.record({depends_on_id: fc.nat(8), type: fc.constantFrom('blocks', 'related')})),
      unknown: fc.jsonValue({maxDepth: 2}),
    },
    {requiredKeys: ['title']},
  );
  const parsed = (text) => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  const board = newBoard();
  const facts = (project) =>
    board.all(project).map(({key, id, title, description, status, priority, labels, blockers}) => {
      const notes = board.beads.historyOf(key).flatMap(({kind, text}) => (kind === 'note' ? text : []));
      return {id, title, description, status, priority, labels, blockers, notes};
    });
  let run = 0;

  forAll(
    [fc.array(issue, {minLength: 1, maxLength: 6}), words],
    (drafts, note) => {
      const [first, second] = [`first-${++run}`, `second-${run}`];
      // An issue depends only on later ones, some of which are missing.
      const issues = drafts.map(({dependencies = [], ...draft}, index) => ({
        ...{...draft, id: `p-${index}`},
        dependencies: dependencies.map(({depends_on_id: gap, type}) => ({depends_on_id: `p-${index + 1 + gap}`, type})),
      }));
      const original = jsonl(...issues);
      board.import(original, {project: first});
      expect(parsed(board.export(first))).toMatchObject(parsed(original));

      const [head, last] = [board.all(first)[0], board.all(first).at(-1)];
      const by = {name: 'operator'};
      board.beads.change(head.key, {title: 'Retitled', labels: '["new"]'}, {kind: 'note', by, text: note});
      board.beads.change(
        last.key,
        {status: 'closed', queue: 'closed', closed_at: last.created_at},
        {kind: 'closed', by, text: ''},
      );
      board.dependencies.edit(
        head,
        [],
        board.beads
          .dependenciesOf(head.key)
          .map(({id}) => id)
          .slice(1),
      );
      const exported = board.export(first);
      for (const text of [exported, original])
        expect(board.import(text, {project: first}).unchanged).toBe(issues.length);

      board.import(exported, {project: second});
      expect(board.export(second)).toBe(exported);
      expect(facts(second)).toEqual(facts(first));
    },
    100,
  );
});
