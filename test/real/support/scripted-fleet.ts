import {fleetMaker} from '../../support/fleet.ts';
import {prepareHome} from './home.ts';
import {startScriptedModel} from './scripted-model.ts';
import {withToolNamespaces} from './tool-namespaces.ts';

/** Call it once in a test file. It returns a function that makes a fleet with a trusted project and a model of its own. */
export function scriptedFleetMaker() {
  const makeFleet = fleetMaker();
  return async () => {
    const model = await startScriptedModel();
    const front = await withToolNamespaces(model.url);
    const home = prepareHome(front);
    const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
    fleet.lastCleanUps.push(front.stop, model.stop, home.remove);
    await fleet.json(['project', 'add', '.', '--trust']);
    return {fleet, model, bodies: front.bodies};
  };
}

/** The texts of one role in a request to the model. */
export const textsOf = ({messages}, ...roles) =>
  messages.filter(({role}) => roles.includes(role)).map(({text}) => text);

/** The requests in which the user has said this. */
export const requestsWith = (model, text) =>
  model.requests.filter((request) => textsOf(request, 'user').some((said) => said.includes(text)));
