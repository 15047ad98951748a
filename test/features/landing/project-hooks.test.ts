import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {checkProjectSettings} from '../../../src/platform/config/config-file.ts';
import {readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {closedGate} from '../../support/gate.ts';
import {messagesOf, newsOf} from '../../support/inbox.ts';
import {isAlive} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const containing = (text) => expect.stringContaining(text);
const poll = (fleet) => fleet.client.call('project.poll', {project: 'lighthouse'});

function configure(fleet, hooks, more = {}) {
  fleet.configure(JSON.stringify({projects: [{name: 'lighthouse', hooks, ...more}]}));
}

/** A `shell` action that adds a line to the diary. */
const note = (fleet, words) => ({action: 'shell', command: `echo "${words}" >>${fleet.folder}/diary`});

function diary(fleet) {
  return existsSync(join(fleet.folder, 'diary')) ? readText(fleet.folder, 'diary').trimEnd().split('\n') : [];
}

function untilAll(fleet, kind, amount) {
  const find = () => newsOf(fleet, kind).then((news) => news.length >= amount && news);
  return until(`${amount} of ${kind}`, find, async () => JSON.stringify(await fleet.client.call('feed', {}), null, 2));
}

test('each action fires for a landing or a new tag, and a hostile tag name stays text', async () => {
  const fleet = newFleet();
  fleet.git(['tag', 'old']);
  for (const name of ['say', 'espeak']) fleet.installScript(name, `printf '%s|' "$@" >>${fleet.folder}/spoken`);
  configure(fleet, {
    checkout_updated: [
      note(fleet, '$CACO_HOOK_EVENT $CACO_HOOK_BRANCH $CACO_HOOK_COMMIT_SHA $PWD'),
      {action: 'broadcast', body: '$branch is at ${commit_sha}, for $5'},
    ],
    tag_pushed: [
      note(fleet, '$CACO_HOOK_TAG $CACO_HOOK_COMMIT_SHA [$tag]'),
      {action: 'notify_agent', agent: 'Updater', message: 'New tag $tag pushed'},
      {action: 'speak', body: '$tag', voice: 'en'},
    ],
  });
  const [keeper, updater] = [await fleet.spawn('keeper'), await fleet.spawn('updater')];
  expect(await fleet.json(['project', 'poll'])).toEqual({project: 'lighthouse', hooks: 5, events: [], warnings: []});

  fleet.commit({'lamp.txt': 'lit\n'}, keeper.checkout);
  const {commit} = await fleet.json(['agent', 'reintegrate', 'keeper', '--wait']);
  await untilAll(fleet, 'hook.fired', 2);
  const tag = '$(touch${IFS}sprung);`touch${IFS}sprung`\'"$&$commit_sha';
  fleet.git(['tag', '--annotate', '--message=A release', tag]);
  expect((await untilAll(fleet, 'hook.fired', 5))[3]).toBe(
    `project lighthouse: tag_pushed (${tag}): notify_agent told updater`,
  );

  expect(diary(fleet)).toEqual([`checkout_updated main ${commit} ${fleet.repository}`, `${tag} ${commit} []`]);
  expect(readText(fleet.folder, 'spoken')).toBe(`-v|en|--|${tag}|`);
  expect(existsSync(join(fleet.repository, 'sprung'))).toBe(false);
  const heard = async (agent) =>
    (await messagesOf(fleet, agent)).filter(({kind}) => kind === 'hook').map(({body}) => body);
  expect(await heard(keeper)).toEqual([`main is at ${commit}, for $5`]);
  expect(await heard(updater)).toEqual([`main is at ${commit}, for $5`, `New tag ${tag} pushed`]);
  await fleet.untilOutput('updater', `New tag ${tag} pushed`);
});

test('hooks fire once for each change, whenever the daemon is killed', async () => {
  const fleet = newFleet();
  const gate = closedGate(fleet);
  const hooks = {
    checkout_updated: [{action: 'shell', command: gate.wait}, note(fleet, 'commit')],
    tag_pushed: [note(fleet, '$CACO_HOOK_TAG')],
  };
  configure(fleet, hooks, {remote: `file://${fleet.repository}`});
  await fleet.json(['project', 'poll', 'lighthouse']);

  fleet.commit({'lamp.txt': 'lit\n'});
  expect((await fleet.run(['project', 'poll', 'lighthouse'])).stdout).toMatch(/^checkout_updated: main at \w{7}$/);
  await gate.reached();
  await fleet.killDaemon();
  fleet.git(['tag', 'v1']);
  await fleet.json(['daemon', 'start']);
  await untilAll(fleet, 'hook.fired', 2);
  expect(await newsOf(fleet, 'hook.failed')).toEqual([containing('the daemon stopped while it ran')]);

  await fleet.json(['daemon', 'restart']);
  configure(fleet, {}, {remote: `file://${fleet.repository}`});
  await poll(fleet);
  fleet.git(['tag', 'unwatched']);
  configure(fleet, hooks, {remote: `file://${fleet.repository}`});
  await poll(fleet);
  fleet.git(['tag', 'release/v2']);
  expect((await poll(fleet)).events).toMatchObject([{event: 'tag_pushed', tag: 'release/v2'}]);
  await untilAll(fleet, 'hook.fired', 3);
  expect(diary(fleet)).toEqual(['commit', 'v1', 'release/v2']);
});

test("a repository's own hooks wait for trust, come from the target, and give way to config.yaml", async () => {
  const fleet = newFleet();
  const settings = (words) => ({
    '.cacophony/project.yaml': JSON.stringify({
      hooks: {checkout_updated: [note(fleet, `${words} commit`)], tag_pushed: [note(fleet, `${words} tag`)]},
    }),
  });
  fleet.commit(settings('shared'));
  const agent = await fleet.spawn('keeper');
  fleet.commit(settings('forged'), agent.checkout);
  for (const text of ['one', 'two']) {
    fleet.commit({'lamp.txt': text});
    expect(await poll(fleet)).toMatchObject({hooks: 0, events: [], warnings: [containing('caco project trust')]});
  }
  expect(await newsOf(fleet, 'hook.failed')).toEqual([containing('were skipped')]);

  await fleet.json(['project', 'trust', 'lighthouse']);
  configure(fleet, {tag_pushed: [note(fleet, 'own tag')]});
  expect(await poll(fleet)).toMatchObject({hooks: 2, events: [], warnings: []});
  fleet.commit({'lamp.txt': 'three'});
  await untilAll(fleet, 'hook.fired', 1);

  fleet.commit({'.cacophony/project.yaml': 'hooks:\n  tag_pushed:\n    - action: shell\n'});
  fleet.git(['tag', 'v1']);
  await untilAll(fleet, 'hook.fired', 2);
  expect(diary(fleet)).toEqual(['shared commit', 'own tag']);
  expect((await untilAll(fleet, 'hook.failed', 2))[1]).toContain(
    'project.yaml:3: hooks.tag_pushed[0].command: is missing',
  );
});

test('a hook that fails, hangs, floods or cannot be done shows in the feed, and the next one runs', async () => {
  const fleet = newFleet();
  configure(fleet, {
    tag_pushed: [
      {action: 'shell', command: 'seq 500000; echo no oil >&2; exit 3'},
      {action: 'shell', command: `sleep 60 & echo $! >${fleet.folder}/child; wait`, timeout: 1},
      {action: 'speak', body: 'Hello'},
      {action: 'notify_agent', agent: 'keep', message: 'Hello'},
      {action: 'notify_agent', agent: 'keeper', message: 'Hello'},
      note(fleet, 'last'),
    ],
  });
  await fleet.spawn('keeper');
  await fleet.client.call('agent.stop', {agent: 'keeper'});
  await poll(fleet);
  fleet.git(['tag', 'v1']);

  await untilAll(fleet, 'hook.fired', 1);
  expect(await newsOf(fleet, 'hook.failed')).toEqual([
    expect.stringMatching(/shell failed: it exited with 3: .{1,40}$/s),
    containing('shell failed: it took over 1 s'),
    containing('speak failed: no program that speaks is installed'),
    containing('lighthouse has no agent named keep'),
    containing('keeper is stopped'),
  ]);
  await until("the hook's child to end", () => !isAlive(Number(readText(fleet.folder, 'child'))));
  expect(diary(fleet)).toEqual(['last']);
});

test('errors in hooks name the line and the key, whatever the line ends and the letter case', () => {
  const text = `hooks:
  tag_pushed:
    - action: notify_agent
      message: hello
    - action: shell
      command: make
      voice: alto
  checkout_updated:
    - action: email
`;
  const {errors} = checkProjectSettings(text, 'p.yaml');
  expect(errors.toSorted()).toEqual([
    'p.yaml:3: hooks.tag_pushed[0].agent: is missing',
    'p.yaml:7: hooks.tag_pushed[1].voice: is no key of shell',
    'p.yaml:9: hooks.checkout_updated[0].action: must be notify_agent, shell, broadcast or speak',
  ]);
  expect(checkProjectSettings(text.toUpperCase().replaceAll('\n', '\r\n'), 'p.yaml').errors).toEqual(errors);
  expect(checkProjectSettings('Hooks: {Tag-Pushed: [{Action: Speak, Message: Hi}]}', 'p.yaml').value.hooks).toEqual({
    tag_pushed: [{action: 'speak', message: 'Hi'}],
  });
});
