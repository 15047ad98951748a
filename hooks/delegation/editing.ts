import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {isRefusal} from '../../daemon-client/errors.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {missionFiles, type MissionFile, type MissionText} from '../../daemon-client/records/mission.ts';
import {openMenu, whileWaiting, type MenuItem} from '../dialogs/menu.ts';
import {openPrompt} from '../dialogs/prompt.ts';
import {runEditor} from '../input/editor.ts';
import {explain, inBackground, notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isAtRest} from '../stores/ui.ts';
import {reloadDetail} from '../viewer/detail.ts';
import {factsContent} from '../viewer/facts-document.ts';

const BOX_ROWS = 24;

/** One file of one orchestrator, as the operator has it. */
interface Edit {
  agent: Agent;
  file: MissionFile;
  text: string;
  /** What the file held when the edit began. */
  base: MissionText;
}

/** Edits that are not saved, so that neither Esc nor a refusal loses one. */
const drafts = new Map<string, Edit>();

const keyOf = ({agent, file}: Pick<Edit, 'agent' | 'file'>) => `${agent.id} ${file}`;

export function chooseFileToEdit(agent: Agent, where: 'here' | 'editor'): void {
  const open = (edit: Edit) => (where === 'here' ? editHere(edit) : inBackground(editInEditor(edit)));
  const drafted = missionFiles.map((file) => keyOf({agent, file})).filter((key) => drafts.has(key));
  const items = missionFiles.map((file): MenuItem => ({
    label: drafted.includes(keyOf({agent, file})) ? `${file}, with your draft` : file,
    key: file[0],
    run: () => whileWaiting(`The ${file} of ${agent.name}`, begin(agent, file), open),
  }));
  const drop = {label: 'Drop the drafts', run: () => drafted.forEach((key) => drafts.delete(key))};
  openMenu({
    title: `Edit the mission of ${agent.name}`,
    lines: ['It reads your change with your next message.'],
    items: drafted.length > 0 ? [...items, drop] : items,
  });
}

async function begin(agent: Agent, file: MissionFile): Promise<Edit> {
  const draft = drafts.get(keyOf({agent, file}));
  if (draft) return draft;
  const {[file]: base, folder} = await surroundings.daemon.call('agi.status', {agent: agent.id});
  if (base.truncated) throw new Error(`The ${file} is too long to edit from here. It is in ${folder}.`);
  return {agent, file, text: base.text, base};
}

/** Keeps it as a draft if it changes anything, and says whether it does. */
function keep(edit: Edit): boolean {
  const isChanged = edit.text !== edit.base.text;
  if (isChanged) drafts.set(keyOf(edit), edit);
  else drafts.delete(keyOf(edit));
  return isChanged;
}

function editHere(edit: Edit): void {
  openPrompt(`The ${edit.file} of ${edit.agent.name}`, 'Any Markdown', (text) => save({...edit, text}), {
    verb: 'save',
    draft: edit.text,
    rows: BOX_ROWS,
    isVerbatim: true,
    onClose: (text) => keep({...edit, text}),
  });
}

/** The editor gets a copy, since the orchestrator may write the file meanwhile. */
async function editInEditor(edit: Edit): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'caco-mission-'));
  const path = join(folder, `${edit.file}.md`);
  try {
    writeFileSync(path, edit.text);
    const hasEndedWell = await runEditor(path, folder);
    const edited = {...edit, text: readFileSync(path, 'utf8')};
    if (hasEndedWell) await save(edited);
    else
      notify(
        `The editor failed, and nothing was saved.${keep(edited) ? ' Your text is kept as a draft.' : ''}`,
        'warning',
      );
  } finally {
    rmSync(folder, {recursive: true, force: true});
  }
}

async function save(edit: Edit): Promise<void> {
  const {agent, file, text, base} = edit;
  if (!keep(edit)) return notify(`The ${file} is unchanged`);
  try {
    await surroundings.daemon.call('agi.edit', {agent: agent.id, file, text, version: base.version});
  } catch (error) {
    if (isRefusal(error, 'mission_file_changed') && isAtRest())
      return offerToReplace(edit, error.body.current as MissionText);
    return notify(`The ${file} was not saved, and your text is kept as a draft. ${explain(error)}`, 'error');
  } finally {
    reloadDetail();
  }
  // The operator may have begun to edit it again.
  if (drafts.get(keyOf(edit))?.text === text) drafts.delete(keyOf(edit));
  notify(`Saved the ${file} of ${agent.name}`);
}

function offerToReplace(edit: Edit, current: MissionText): void {
  openMenu({
    title: `The ${edit.file} has changed since you began`,
    content: factsContent([{heading: 'It now reads', text: current.text}]),
    isDangerous: true,
    items: [
      {label: 'Keep mine as a draft', key: 'n'},
      {label: 'Replace it with mine', key: 'y', run: () => save({...edit, base: current})},
      {label: 'Drop mine', run: () => void drafts.delete(keyOf(edit))},
    ],
  });
}
