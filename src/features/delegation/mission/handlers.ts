import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import type {Caller, Handlers} from '../../feature.ts';
import type {Shared} from '../below.ts';
import {archive} from './archive.ts';
import {contextOf} from './context.ts';
import type {MissionFolders} from './folders.ts';
import type {Mode} from './mode.ts';
import type {Progress} from './progress.ts';
import type {Requests} from './requests.ts';
import {readTexts, replaceText} from './texts.ts';

type Needs = Pick<Shared, 'agents' | 'directory' | 'missions'> & {
  folders: MissionFolders;
  mode: Mode;
  progress: Progress;
  requests: Requests;
};

export function missionHandlers({agents, directory, missions, folders, mode, progress, requests}: Needs): Handlers {
  /** A model must not get out of a stopped run, not even by way of `off`. */
  async function findForSwitch(input: ParsedInput<'agi.on'>, caller: Caller) {
    const id = await directory.find(input, caller);
    const isOperators = caller.kind === 'operator' || input.by_user;
    if (!isOperators && missions.isInMode(id)) missions.refuseUnlessOn(id);
    return {id, reason: isOperators ? 'by the operator' : 'at its own request'};
  }

  const keep = (id: string) => folders.attempt(id, () => folders.keep(id));

  return {
    async 'agi.on'(input, {caller}) {
      const {id, reason} = await findForSwitch(input, caller);
      const wasInMode = missions.isInMode(id);
      mode.turnOn(id, reason);
      if (!wasInMode) mode.introduce(id);
      keep(id);
      return directory.describe(id);
    },

    async 'agi.off'(input, {caller}) {
      const {id, reason} = await findForSwitch(input, caller);
      keep(id);
      if (missions.find(id)) missions.setStatus(id, 'off', reason);
      return directory.describe(id);
    },

    async 'agi.status'(input, {caller}) {
      const id = await directory.find(input, caller);
      const folder = folders.find(id);
      return {mission: missions.record(id), folder, ...readTexts(folder), progress: progress.latest(id)};
    },

    async 'agi.edit'({file, text, version, ...selector}, {caller}) {
      const id = await directory.find(selector, caller);
      if (!missions.find(id)) {
        mode.refuseIfUnfit(agents.get(id));
        missions.setStatus(id, 'off', `its ${file} is kept for when it is`);
      }
      const edited = replaceText(folders.open(id), file, text, version);
      keep(id);
      return edited;
    },

    async 'agi.context'(input, {caller}) {
      const id = await directory.find(input, caller);
      if (!missions.isInMode(id)) missions.refuseUnlessOn(id);
      return contextOf(folders.find(id), agents.get(id).type);
    },

    async 'agi.request'({text, at = new Date().toISOString(), ...selector}, {caller}) {
      return requests.hearPrompt(await directory.find(selector, caller), {at, text});
    },

    async 'agi.note'({text, ...selector}, call) {
      progress.add(await directory.find(selector, call.caller), text, call);
      return {noted: true};
    },

    async 'agi.archive'(input, {caller}) {
      const id = await directory.find(input, caller);
      // The operator may tidy up after a run.
      if (caller.kind === 'agent' || !missions.find(id)) missions.refuseUnlessOn(id);
      const outcome = archive(folders.open(id), new Date());
      keep(id);
      if (outcome.folder)
        agents.tell(agents.get(id), 'mission.archived', `has archived ${outcome.archived.join(', ')}`);
      return outcome;
    },
  };
}
