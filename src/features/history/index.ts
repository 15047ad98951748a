import type {AgentsFeature} from '../agents/index.ts';
import type {Feature, Foundation} from '../feature.ts';
import {recordingPage} from './recording-page.ts';
import {search} from './search.ts';

/** What agents have said and shown: search and recordings. It only reads, and has no background work. */
export function historyFeature({stateFolder, config}: Foundation, ofAgents: AgentsFeature): Feature {
  const {agents, directory} = ofAgents;
  return {
    snapshot: () => ({}),
    handlers: {
      async search({agent, project, cwd, ...query}, {caller}) {
        if (project !== undefined) await directory.chooseProject({project}, caller);
        const among =
          agent === undefined
            ? agents.all().filter((each) => each.project === (project ?? each.project))
            : [agents.get(await directory.find({agent, project, cwd}, caller))];
        return search(query, among.reverse(), caller, {stateFolder, ...ofAgents});
      },

      async 'agent.recording'({run, after, ...selector}, {caller}) {
        const agent = agents.get(await directory.find(selector, caller));
        return recordingPage(agent, {run, after}, {stateFolder, config, agents});
      },
    },
  };
}
