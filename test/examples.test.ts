import {execFileSync} from 'node:child_process';
import {readdirSync, readFileSync} from 'node:fs';
import {execa} from 'execa';
import {completeInput} from '../daemon-client/catalog/complete-input.ts';
import {parseCommandLine, splitNode} from '../src/cli/command-line.ts';
import {parseProfile} from '../src/features/agents/profiles/profile-file.ts';
import {configSchema, projectSettingsSchema} from '../src/platform/config/schema.ts';
import {checkYaml} from '../src/platform/config/yaml-document.ts';
import {referencePages} from '../scripts/reference/index.ts';
import {fleetMaker} from './support/fleet.ts';
import {idleLookalike, installLookalike} from './support/lookalike.ts';

const newFleet = fleetMaker();
const guides = readdirSync('docs').filter((name) => name.endsWith('.md'));
const pages = ['README.md', ...guides.map((name) => `docs/${name}`)].filter((page) => !(page in referencePages));

const blocksOf = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(
    ([, text]) => text,
  );

/** The commands of a page, in order, without what stands in square brackets. */
function commandsOf(page) {
  const lines = readFileSync(page, 'utf8').match(/^(?: {4})?caco(?: [^\n─]*)?$/gm) ?? [];
  return lines.map((line) => line.trim().replace(/ \[[^\]]*\]/g, ''));
}

/** What a shell would give `caco`. Nothing is run, and nothing is redirected. */
function wordsOf(command) {
  const script = `caco() { for word; do printf '%s\\0' "$word"; done; }; id=AGENT; ${command.replace(/ [|>] .*/, '')}`;
  return execFileSync('/bin/sh', ['-c', script], {encoding: 'utf8'}).split('\0').slice(0, -1);
}

test.each(pages.filter((page) => commandsOf(page).length > 0))('each command of %s is one that Caco takes', (page) => {
  const faults = commandsOf(page).flatMap((line) => {
    try {
      const {command, fields, input} = parseCommandLine(splitNode(wordsOf(line)).rest);
      if (command) checkInput(command, fields, input);
      return [];
    } catch (error) {
      return [`${line}: ${error.message}`];
    }
  });
  expect(faults).toEqual([]);
});

function checkInput(command, fields, input) {
  const {file} = command.operation.command || {};
  const given = {...input};
  if (file?.flag in given) given[file.into] = 'The text of the file';
  completeInput({...command, fields}, given, {agentId: 'AGENT', currentFolder: () => '/'});
}

test.each(pages.filter((page) => blocksOf(page, 'yaml').length > 0))('each setting of %s is valid', (page) => {
  for (const text of blocksOf(page, 'yaml')) {
    const findings = [configSchema, projectSettingsSchema].map((schema) => {
      const {errors, warnings} = checkYaml(schema, text, page);
      return [...errors, ...warnings];
    });
    expect(findings).toContainEqual([]);
  }
});

test.each(['docs/profiles.md', 'docs/delegation.md', 'docs/sandbox.md'])('the profile of %s is valid', (page) => {
  expect(parseProfile(blocksOf(page, 'markdown')[0], '/profiles/example.md').warnings).toEqual([]);
});

/** Pages whose commands need no more than a repository and an agent. Each ID that Caco prints stands in for the page's own. */
const WALKS = {
  agents: {},
  board: {ids: {'bd-7k2q': /bd-\w+/}},
  config: {},
  cost: {},
  delegation: {until: 'herd wait'},
  messages: {ids: {' ID': /(?<=[Ll]oop) [\da-f]{4,}/}},
  orchestrator: {},
  status: {},
  supervision: {},
};

test.each(Object.entries(WALKS))('the commands of %s.md work, one after another', async (page, {ids = {}, until}) => {
  const fleet = installLookalike(newFleet());
  fleet.installScript('codex', 'exec cat');
  fleet.commit({'notes.md': 'Mind the stairs\n', 'goal.md': 'Port the tests\n'});
  await idleLookalike(fleet, 'AGENT');

  let printed = '';
  for (const line of commandsOf(`docs/${page}.md`)) {
    if (until && line.includes(until)) break;
    const command = Object.entries(ids).reduce(
      (text, [id, pattern]) => text.replace(id, pattern.exec(printed)?.[0]),
      line,
    );
    const options = {cwd: fleet.repository, env: fleet.environment, extendEnv: false, reject: false};
    const {stdout, stderr, exitCode} = await execa('sh', ['-c', command], options);
    expect({command, exitCode, stderr: exitCode ? stderr : ''}).toEqual({command, exitCode: 0, stderr: ''});
    printed += stdout;
  }
  expect(printed).not.toBe('');
});
