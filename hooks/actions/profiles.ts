import {profileFacts, refreshText, sourceText} from '../../daemon-client/profile-text.ts';
import type {ProfileEntry} from '../../daemon-client/records/profile.ts';
import {whileWaiting} from '../dialogs/menu.ts';
import {openPalette} from '../dialogs/palette.ts';
import {openSheet} from '../dialogs/sheet.ts';
import {inBackground} from '../stores/notice.ts';
import {agentEnvironment, optionsStore} from '../stores/spawn-options.ts';
import {surroundings} from '../stores/surroundings.ts';
import {factsContent} from '../viewer/facts-document.ts';
import type {Action} from './action.ts';
import {giving, type Order} from './bulk.ts';

const SHEET_WIDTH = 100;
const ORIGINS = {target_branch: 'project', uncommitted: 'uncommitted', operator: 'yours', built_in: 'built in'};

const places = () => ({
  project: optionsStore.getState().project,
  cwd: surroundings.cwd,
  environment: agentEnvironment(),
});

function chooseProfile(): Promise<void> {
  return whileWaiting('Profiles', surroundings.daemon.call('profile.list', places()), (entries) =>
    openPalette(
      entries.map((entry) => ({
        title: entry.name,
        aside: entry.errors.length > 0 ? '✗ broken' : ORIGINS[entry.origin],
        run: () => inBackground(showProfile(entry)),
      })),
      undefined,
      {title: 'Profiles', hint: "a profile's name", verb: 'show'},
    ),
  );
}

async function showProfile(entry: ProfileEntry): Promise<void> {
  const title = `Profile ${entry.name}`;
  if (entry.errors.length > 0) {
    const facts = {source: sourceText(entry), error: entry.errors.join('\n')};
    return openSheet(title, factsContent([{heading: 'Broken', facts}]), SHEET_WIDTH);
  }
  await whileWaiting(title, surroundings.daemon.call('profile.show', {...places(), profile: entry.name}), (profile) => {
    const facts = {...profileFacts(profile), prompt: profile.prompt};
    openSheet(title, factsContent([{heading: 'With its mixins laid in', facts}]), SHEET_WIDTH);
  });
}

const refresh: Order = {
  verb: 'Refresh',
  whyNot: ({pruned}) => (pruned ? 'was pruned' : undefined),
  give: async ({id}) => refreshText(await surroundings.daemon.call('agent.refresh', {agent: id})),
};

export const profilesAction: Action = {
  id: 'profiles',
  keys: [],
  summary: 'Profiles: find one and read it',
  run: chooseProfile,
};

export const refreshAction: Action = {
  id: 'refresh',
  keys: [],
  summary: 'Refresh: read the profile again',
  ...giving(() => refresh),
};
